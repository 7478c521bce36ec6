format: 1
title: Write a histogram
task: write
form: kernel
fails_with: [wrong-result]
cases:
  - name: 5000 letters in four blocks
    n: 5000
    blocks: 4
    low: 0
    high: 127
    goals:
      - measure: reading_threads
        at_least: 200
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: 700 letters of three kinds, n: 700, blocks: 3, low: 97, high: 99}
  - {name: nine letters, n: 9, blocks: 2, low: 0, high: 127}
goals:
  - measure: global_atomics
    at_most: 640
    message: Too many updates go to global memory. Count in shared memory, and add each bin once for each block.
  - measure: busiest_thread_accesses
    at_most: 200
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 8
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  Write `count_letters`, which counts how often each of the 128 ASCII codes occurs in a text.

  One global atomic for each letter would be right, but slow. Each block may update each global bin only
  once. There are more letters than threads, and more bins than threads in a block.
hints:
  - |
    Give each block a histogram of its own. Where can it live, and what does that memory hold at the
    start?
  - |
    There are three phases: clear the block's bins, count into them, and add them to the global bins. In
    each phase a bin is used by other threads than in the phase before.
  - |
    Put a barrier between the phases. Threads of one block can hit the same shared bin, and blocks hit
    the same global bin, so both additions must be atomic.
debrief: |
  This is called *privatisation*. Most updates go to a copy in shared memory, where only one block
  competes for them.

  Barriers and atomics do different jobs here. The barriers order the phases. The atomics make the
  updates within a phase safe in any order. Neither can replace the other.

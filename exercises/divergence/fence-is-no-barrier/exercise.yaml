format: 1
title: Right with 32 threads
form: kernel
driver: ../shared-counter/driver.cu
fails_with: [shared-race]
cause: fence-is-no-barrier
cases:
  - {name: 333 cells and 128 threads, n: 333, threads: 128, rounds: 4}
  - {name: 100 cells and 64 threads, n: 100, threads: 64, rounds: 7}
  - {name: 20 cells and 96 threads, n: 20, threads: 96, rounds: 1}
goals:
  - measure: busiest_thread_accesses
    at_most: 170
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 60
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "This version never hangs, and the profiler says that it is the fastest so far. The answer is right
  with 32 threads. With more, it drifts a little further from the CPU's answer in every round."
hints:
  - |
    A thread reads cells of `now` that belong to its neighbours. How far ahead of them can it get?
  - |
    A fence says "my earlier writes come before my later ones". It involves one thread, and never waits.
    One thread could run all the rounds before another starts.
  - |
    Each round needs two guarantees: the cells are ready to read, and the cells are free to overwrite.
    For each, all threads must meet.
debrief: |
  A fence orders the accesses of the thread that calls it. It cannot tell you how far another thread has
  got, and a fence of wider scope cannot either. A barrier does both jobs: it waits, and it orders
  memory. So the fences can go.

  Both barriers are needed as long as `now` is overwritten in each round. If you swap the two pointers
  and do not copy, one is enough.

  Fences do have a use, together with atomics, when threads cannot meet at a barrier. The chapter on
  release and acquire shows it.

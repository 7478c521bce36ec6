format: 1
title: Never seen to fail
form: kernel
fails_with: [shared-race]
cause: overwritten-too-soon
tolerance: {absolute: 1e-4, relative: 1e-4}
cases:
  - name: a 30x34 block
    cols: 30
    rows: 34
    goals:
      - measure: reading_threads
        at_least: 510
        message: Too few threads read the input. Keep one thread for each element of the matrix.
  - {name: a 7x9 block, cols: 7, rows: 9}
  - {name: a 33x3 block, cols: 33, rows: 3}
goals:
  - measure: busiest_thread_accesses
    at_most: 300
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 24
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "One block of 30x34 threads multiplies a complex matrix by a vector. I have never caught this kernel
  giving a wrong sum. Yet the reviewer will not approve it, and says that CUDA does not promise what it
  does."
hints:
  - |
    In the first step of a row of 30, which elements does each thread read, and which does it write?
    Include the threads that have nothing to add.
  - |
    In each step the lower half of a row reads the upper half. That is safe as long as nobody writes the
    upper half in the same step. Storing an unchanged value is still writing.
  - |
    Either keep the threads that have nothing to add away from `part`, or separate the reads of a step
    from its writes. The first costs no barrier.
debrief: |
  The idle threads stored their own value back while a partner loaded it. Whichever came first, the
  partner got the same number, so no test on today's GPUs would show it.

  It is still a data race. CUDA C++ gives no meaning to a program that has one, and the next edit, such
  as scaling the sum before it is stored, turns it into wrong results. Reports that you learn to ignore
  also hide real bugs.

  Storing only when there is something to add removes the race and half of the stores. A second barrier
  works too, but is slower. `volatile` only makes sure that the needless store happens.

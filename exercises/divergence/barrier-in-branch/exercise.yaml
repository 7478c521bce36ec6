format: 1
title: After the clean-up
form: kernel
fails_with: [divergent-barrier]
cause: barrier-in-divergent-code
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
    at_most: 400
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 24
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "I cleaned up the 30x34 kernel, and did not mean to change what it does. On one GPU the answers are
  now wrong, and on another the kernel never returns."
hints:
  - |
    Follow the first thread and the last thread of a row through the kernel. Write down every place
    where each of them waits.
  - |
    A barrier waits for the whole block, not only for the threads that have work. The condition around
    the barrier in the loop depends on `col`.
  - |
    The loop's own condition is the same for all threads, so a barrier is safe in the loop's body. Only
    the addition needs the guard.
debrief: |
  The idle threads skipped every barrier in the loop and waited at the one after it, while the busy ones
  waited inside. Those are different barriers, and what a GPU does then is undefined.

  An `else` with a barrier of its own makes the counts match, but it is still a different call. Taking
  the barrier away leaves the steps of the reduction unordered. **Guard the work, not the barrier.**

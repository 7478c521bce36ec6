format: 1
title: The heat spreads too slowly
form: kernel
fails_with: [shared-race]
cause: update-not-atomic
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
  "I ask for four rounds, and the ring looks as if it had had one or two. It is different each time. On
  one GPU the kernel did not finish at all."
hints:
  - |
    The rounds that do run are computed correctly. What decides how many rounds a thread makes?
  - |
    Every thread runs `round = 0`, `round < rounds` and `round++`. If there is one `round` for 128
    threads, how far does it move in one pass, and do they all see the same value?
  - |
    A condition is uniform if every thread computes the same answer. The threads do not need to share a
    variable for that.
debrief: |
  All threads set, tested and incremented one word, with no order between them. It rose by anything from
  1 to the number of threads in each pass, and threads that tested it at different moments left the loop
  in different rounds.

  Private counters that start equal and take the same steps stay equal, with no synchronisation at all.
  `atomicAdd` would count every thread's increment exactly, which is not what is wanted. Thread 0 alone
  can do the counting, but only with a barrier between each change and the tests before and after it.

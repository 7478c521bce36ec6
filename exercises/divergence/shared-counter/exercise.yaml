format: 1
title: One counter for everyone
form: kernel
fails_with: [shared-race]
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
    message: With this many barriers the threads take turns instead of working together.
story: |
  "I was told that all threads must go round the outer loop the same number of times. So I made sure of
  it: they now all use the very same counter. The heat spreads less than it should, and the tools still
  talk of hazards and divergent threads."
hints:
  - |
    Which variable does the first finding name? It is not one of the arrays.
  - |
    Every thread runs `round = 0`, `round < rounds` and `round++`. If there is one `round` for 128
    threads, how far does it move in one pass, and do they all see the same value?
  - |
    A condition is uniform if every thread works out the same answer. They do not need to share a
    variable for that.
debrief: |
  All threads set, tested and incremented one word, with no order between them. It rose by anything from
  1 to the number of threads in each pass, and threads that tested it at different moments left the loop
  in different rounds.

  Private counters that start alike and step alike stay alike, with no synchronisation at all.
  `atomicAdd` would count every thread's increment exactly, which is not what is wanted. Having thread 0
  alone do the counting can work, but only with a barrier between each change and the tests on either
  side.

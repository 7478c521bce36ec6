format: 1
title: Coins round the table
task: schedule
form: kernel
fails_with: [shared-race]
cause: missing-barrier
cases:
  - {name: three players, n: 3}
  - {name: 50 players, n: 50}
goals:
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 8
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "Each player passes half of their coins to the next one, and then compares purses. I tried it a
  thousand times with three players, and it was always right."

  Choose an order of the three threads that gives a wrong result. Then fix the kernel.
hints:
  - |
    The threads do not have to take turns line by line. Try letting one of them run far ahead of the
    others.
  - |
    A thread reads an element that another thread writes in two places: once in `gift`, and once in
    `purse`.
  - |
    Each of those two reads must come after the neighbour's write. One barrier can stand between only
    one of the pairs.
debrief: |
  Three threads of a GPU usually run each line together, so tests always showed the one good order. CUDA
  allows every order that you were able to choose.

  Data passes between threads twice, first in `gift` and then in `purse`, so the kernel needs two
  barriers. Try to break the fixed kernel in the same way: the thread that runs ahead now stops at the
  barrier.

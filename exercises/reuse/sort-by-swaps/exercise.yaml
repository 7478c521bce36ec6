format: 1
title: Sorting with neighbours
task: schedule
form: kernel
fails_with: [shared-race]
cause: overwritten-too-soon
cases:
  - {name: three values, n: 3}
  - {name: 40 values, n: 40}
goals:
  - measure: busiest_thread_accesses
    at_most: 300
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 130
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "Neighbours compare their values. The left one keeps the smaller, and the right one keeps the larger.
  On a new GPU the result is still in order, but one value is there twice and another is gone."

  Choose an order of the threads that loses a value. Then fix the kernel.
hints:
  - |
    In the first round, threads 0 and 1 are partners. Run one of them to the barrier before the other
    starts, and watch the values.
  - |
    Both partners need both old values. The first one to store destroys a value that the other has not
    read yet.
  - |
    Either let all threads read before any thread writes, or let one thread of each pair do the whole
    exchange.
debrief: |
  Thread 0 stored the smaller value over the larger one. Thread 1 then read two copies of the smaller
  value, so the larger one was lost. The barrier at the end of the round separates one round from the
  next, but not the reads of a round from its writes.

  A second barrier fixes that, if every thread reaches it. It is cheaper to give each pair to one
  thread: then no element is used by two threads in the same round.

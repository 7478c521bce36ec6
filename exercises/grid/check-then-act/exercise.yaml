format: 1
title: Visitors who are listed twice
form: kernel
fails_with: [wrong-result]
cases:
  - {name: 40 visits by 9 people, visits: 40, ids: 9}
  - name: 700 visits by up to 300
    visits: 700
    ids: 300
    goals:
      - measure: working_blocks
        at_least: 2
        message: One block does all the work, so only one SM is used. Keep one thread for each visit.
  - {name: 333 visits by 2, visits: 333, ids: 2}
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 24
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "The list should have each visitor once. On a quiet day it does. On a busy day some visitors are
  listed twice, and the count is too high. compute-sanitizer reports nothing."
hints:
  - |
    Follow two threads that have the same `id`, one line at a time, taking turns.
  - |
    Each atomic is one step, but the test and the marking are two. Both threads can test before either
    marks.
  - |
    Every atomic returns what was there before it. One of the calls that you already make can tell a
    thread whether it was the first.
debrief: |
  Every access was atomic, so there was no data race. But the thread checked first and acted later, on a
  fact that might no longer be true. This is called *check-then-act*. It shows only as a wrong result,
  and only when two threads check before either acts.

  `atomicExch` marks the entry and returns the old value in one step, so exactly one thread gets 0.
  `atomicCAS`, `atomicOr` and `atomicAdd` can pick a winner in the same way. Checking twice, or putting
  a fence between the two steps, only makes the bug rarer.

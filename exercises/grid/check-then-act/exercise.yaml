format: 1
title: Every access is atomic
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
        message: One block does it all, and the rest of the GPU is idle. Keep one thread for each visit.
  - {name: 333 visits by 2, visits: 333, ids: 2}
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 24
    message: With this many barriers the threads take turns instead of working together.
story: |
  "The race checker did not like my `if (!seen[id])`, so I made every access atomic. Now the checker is
  silent, and some visitors are still listed twice."
hints:
  - |
    There is no race, yet the count is too high. Follow two threads that have the same `id`, a line at a
    time.
  - |
    Each atomic is one step, but the test and the marking are two. Both threads can test before either
    marks.
  - |
    Every atomic returns what was there before it. One of the calls that you already make can tell a
    thread whether it was the first.
debrief: |
  Atomics removed the data race and left the logic as it was: look, and then act on what may no longer
  be true. No race checker reports that. It shows only as a wrong result, on the schedules where two
  threads look before either acts.

  `atomicExch` marks the entry and returns the old value in one step, so exactly one thread gets 0.
  `atomicCAS`, `atomicOr` and `atomicAdd` can pick a winner in the same way. Looking twice, or putting a
  fence between the two steps, only narrows the gap.

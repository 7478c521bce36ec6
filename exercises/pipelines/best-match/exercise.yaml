format: 1
title: A score that is really a pixel
form: kernel
fails_with: [shared-race]
cause: async-copy-wait-count
min_compute_capability: 8.0
cases:
  - name: four tiles
    tiles: 4
    goals:
      - measure: overlapped_async_copies
        at_least: 16
        message: Too few copies are in flight while the block works. Keep the next tile loading during the work on this one.
  - {name: two tiles, tiles: 2}
  - {name: one tile, tiles: 1}
goals:
  - measure: busiest_thread_accesses
    at_most: 120
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "The main loop has no branches, and shared memory is used again for the last step, so this is our
  fastest version. About one result in a million is wrong. When I dump the final scores, one of them
  looks like a pixel of the input."
hints:
  - |
    Count the copies that are started and the copies that are waited for. Then look at what the last
    step uses its memory for.
  - |
    The last round starts a copy that no round needs, and nothing waits for it. Barriers do not. It can
    land at any later time, in memory that has a new use by then.
  - |
    Before shared memory gets a new use, every thread must wait for all of its copies, and then the
    block must meet. Or do not start the extra copy.
debrief: |
  A copy is in flight from its start until a wait covers it, however many barriers lie between. The
  unneeded last copy landed on top of the scores.

  Real matrix kernels load past the end in the same way to keep the loop simple, and so they *drain* the
  pipeline before the epilogue: wait for all groups, and then a barrier. The barrier matters because a
  thread's score goes where another thread's copy went.

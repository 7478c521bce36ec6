format: 1
title: Attention with a sliding window
form: kernel
fails_with: [divergent-barrier]
cause: barrier-in-divergent-code
tolerance: {absolute: 1e-4, relative: 1e-3}
cases:
  - name: 70 tokens and a window of 20
    tokens: 70
    window: 20
    goals:
      - measure: global_loads
        at_most: 2000
        message: There are too many loads from global memory. Keep sharing them through tiles.
      - measure: writing_threads
        at_least: 64
        message: Too few threads write a result. Keep the work spread over the threads.
  - {name: 16 tokens and a window of 16, tokens: 16, window: 16}
goals:
  - measure: busiest_thread_accesses
    at_most: 700
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Each token attends to the last few tokens only, so I added a shortcut that saves most of the
  arithmetic. Short prompts give the same output as before. Long ones give slightly different text each
  time, and on one GPU the kernel hangs."
hints:
  - |
    Take the first tile of keys, and two queries of one block: number 3 and number 60. Follow each
    through the loop, line by line.
  - |
    A query that cannot see a tile goes straight to the next round. It skips more than the arithmetic,
    and whether it does so differs from thread to thread.
  - |
    Guard the work, not the barrier. Every thread must reach both barriers in every round that its block
    makes.
debrief: |
  `continue` skipped the barrier at the end of the round. Those threads went on to overwrite the tile
  that others were reading, and then waited at a different barrier. `break` and `return` can hide the
  same bug.

  The loop's own bounds also skip tiles, and that is safe: they depend only on `blockIdx`, so the whole
  block agrees. Skip per block with control flow, and per thread with an `if` around the arithmetic
  alone.

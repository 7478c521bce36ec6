format: 1
title: Smaller attention heads
form: kernel
fails_with: [shared-race]
cause: [same-element, missing-warp-sync]
tolerance: {absolute: 1e-4, relative: 1e-3}
cases:
  - {name: 11 heads, heads: 11}
  - {name: four heads, heads: 4}
goals:
  - measure: barriers
    at_most: 0
    message: A block barrier makes the tiles wait for each other. They share nothing, so they need none.
  - measure: busiest_thread_accesses
    at_most: 30
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Our new model has heads of 16 values, where the old one had 32. I changed `HEAD`, and cooperative
  groups took care of the masks. Now every second head comes out with the wrong length."
hints:
  - |
    With 64 threads and heads of 16, how many tiles are there? Work out which shared elements each one
    uses, and when.
  - |
    Two tiles now share a warp, but they are separate groups: `tile.sync()` waits for 16 threads only.
    Also follow one tile from the end of one head to the start of its next.
  - |
    Each tile needs its own row of `staged`; `meta_group_rank()` numbers the tiles. A row that is used
    again needs a second `tile.sync()`. Or exchange the values with `tile.shfl_xor` and use no shared
    memory.
debrief: |
  There were two bugs. `threadIdx.x / 32` numbered warps, which were the same as tiles only while a head
  had 32 values. Two tiles then wrote the same row. The second bug was there all along: a fast thread
  staged its next head while its partner still read this one.

  When you work with a group, take every number from the group: `thread_rank()`, `meta_group_rank()` and
  `meta_group_size()`. A literal 32 beside them stays behind when the size changes.

  `__syncwarp()` in place of the second `tile.sync()` also removes that race, but it makes the two tiles
  of a warp wait for each other. `tile.sync()` waits only for the threads that share the row.

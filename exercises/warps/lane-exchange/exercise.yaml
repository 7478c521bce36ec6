format: 1
title: But they are in the same warp
form: kernel
fails_with: [shared-race]
cases:
  - {name: eight rows, rows: 8}
  - {name: three rows, rows: 3}
  - {name: 23 rows, rows: 23}
goals:
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 0
    message: A block barrier makes the warps wait for each other. They share nothing, so let each go at its own pace.
story: |
  "Each warp has its own 32 slots, so no data ever passes between warps, and the lanes of a warp run in
  lock step. That is why there is no barrier. It ran for years on our old cards. After an upgrade, a
  review tool calls it a race."
hints:
  - |
    The two threads in the verdict are in one warp. That no longer orders them.
  - |
    Treat the warp as a small block. The slots are filled, read, and filled again in the next round. How
    many hand-overs is that?
  - |
    The lesson has a barrier for the lanes of one warp. It also has calls that pass a value from lane to
    lane with no memory at all.
debrief: |
  Lanes may drift apart, and the compiler may move a load above a store to what it sees as a different
  element. `__syncwarp()` rules out both. It is needed twice, as a block barrier would be: after filling
  the slots, and before filling them again.

  `__syncthreads()` would tie four independent warps together, in a loop that they go round different
  numbers of times. A vote or a shuffle put there "to synchronise" orders no memory.

  The neatest fix uses no slots: one `__shfl_sync` fetches the next lane's reading from its register.

format: 1
title: It ran for years on the old cards
form: kernel
fails_with: [shared-race]
cause: missing-warp-sync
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
    message: A block barrier makes the warps wait for each other. They share nothing, so each must be free to run alone.
story: |
  "This kernel ran for years on our old GPUs. Since we moved to new ones and a new compiler, a few steps
  in a few rows are wrong. Nobody has touched the code."
hints:
  - |
    Which thread writes the slot that lane 3 reads? What makes that write come first?
  - |
    Threads of one warp do not have to run in step, so treat the warp as a small block. The slots are
    filled, read, and filled again in the next round. How many waits does that need?
  - |
    The lesson has a barrier for the lanes of one warp. It also has calls that pass a value from lane to
    lane with no memory at all.
debrief: |
  Lanes may run at different times, and the compiler may move a load above a store to what it sees as a
  different element. `__syncwarp()` prevents both. It is needed twice, as a block barrier would be:
  after filling the slots, and before filling them again.

  `__syncthreads()` would make four independent warps wait for each other, in a loop that they run
  different numbers of times. A vote or a shuffle put there "to synchronise" orders no memory.
  `__syncwarp(__activemask())` waits only for the lanes that happen to be there already.

  The simplest fix uses no slots: one `__shfl_sync` with the full mask gets the next lane's reading from
  its register.

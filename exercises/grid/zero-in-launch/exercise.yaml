format: 1
title: Who goes first?
form: program
fails_with: [global-race]
cases:
  - name: 3000 samples
    n: 3000
    goals:
      - measure: working_blocks
        at_least: 2
        message: One block does it all, and the rest of the GPU is idle. Keep several.
  - {name: 100 samples, n: 100}
goals:
  - measure: host_made_outputs
    at_most: 0
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "The first thread clears the counter, everyone waits at the barrier, and then they count. It saves a
  call. On long recordings the count is sometimes a little low."

  This time the file has host code too, and you may change it.
hints:
  - |
    Look at the blocks of the two threads in the verdict. Whom does that barrier hold back?
  - |
    Block 0 need not run first. Another block may have added its share, and finished, before the counter
    is cleared.
  - |
    The clearing must be over before any block starts. Work that is queued before the launch is.
debrief: |
  The barrier held back only block 0. Every other block was free to count first, and the clearing then
  wiped out what it had added. Blocks often do start in order, which is why the count was only
  *sometimes* low.

  Clearing with an atomic removes the data race and keeps the fault. Clearing in every block makes it
  worse.

  A `cudaMemset`, or a small kernel, queued before the launch is finished before any thread of the
  launch starts. The boundary between two launches is the simplest grid-wide barrier that there is.

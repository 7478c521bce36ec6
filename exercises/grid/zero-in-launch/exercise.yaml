format: 1
title: A count that is a little low
form: program
fails_with: [global-race]
cause: block-barrier-only
cases:
  - name: 3000 samples
    n: 3000
    goals:
      - measure: working_blocks
        at_least: 2
        message: One block does all the work, so only one SM is used. Keep several blocks.
  - {name: 100 samples, n: 100}
goals:
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: words_read_by_host
    at_most: 100
    message: The host reads data that the kernels should process. Keep that work on the GPU.
story: |
  "This counts the samples of a recording that are too loud. For short recordings it is exact. For long
  ones the count is sometimes a little low."

  This time the file has host code too, and you may change it.
hints:
  - |
    A short recording needs one block, and a long one needs many. In which orders can those blocks run?
  - |
    Block 0 need not run first. Another block may have added its share, and finished, before the counter
    is cleared.
  - |
    The clearing must be finished before any block starts. Work that is queued before the launch is
    finished by then.
debrief: |
  The barrier held back only block 0. Every other block was free to count first, and the clearing then
  erased what it had added. Blocks often do start in order, which is why the count was only *sometimes*
  low.

  Clearing with an atomic removes the data race and keeps the bug. Making the other blocks wait for
  block 0 can hang, because block 0 may not have started, and a flag for that would itself need clearing
  before each call.

  A `cudaMemset`, or a small kernel, queued before the launch is finished before any thread of the
  launch starts. The boundary between two launches is the simplest barrier for the whole grid.

format: 1
title: The number that turns into NaN
form: program
driver: ../other-thread/driver.cu
fails_with: [host-race]
cases:
  - name: 1000 points
    n: 1000
    goals:
      - measure: writing_threads
        at_least: 128
        message: Keep the marking spread over the threads of the GPU.
  - {name: 77 points, n: 77}
goals:
  - measure: host_made_outputs
    at_most: 0
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 64
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "We stitch point clouds. The main thread allocates a buffer with `cudaHostAlloc`. A worker runs the
  stitching, which marks bad matches with NaN, then synchronises and dumps the buffer. Now and then an
  entry is a number just before I print it and NaN just after. Allocating the buffer on the worker
  seemed to help. Is pinned memory tied to the thread that allocates it?"
hints:
  - |
    The launch, the wait and the dump are all on the worker, so the threads are not the trouble. In the
    timeline, which stream is waited for?
  - |
    `nullptr` is one particular stream, not "all of them". It takes turns with ordinary streams, but
    look at how this one was created.
  - |
    Wait for the stream that the kernel was queued in.
debrief: |
  The worker waited for the default stream, which has no tie to a non-blocking one. The wait returned at
  once, and the dump ran alongside the kernel: that is how an entry could change between two looks.

  Memory belongs to no thread and no stream. Allocating on the worker changed the timing, so the fault
  showed less often, and that passed for a cure. Distrust any fix for which you cannot name the ordering
  that it adds.

  Making the stream an ordinary one works too, but only through a tie that the next person may cut.
  Naming the stream says what you mean.

format: 1
title: The number that turns into NaN
form: program
driver: ../other-thread/driver.cu
fails_with: [host-race]
cause: waited-for-default-stream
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
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: busiest_thread_accesses
    at_most: 64
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: words_read_by_host
    at_most: 100
    message: The host reads data that the kernels should process. Keep that work on the GPU.
story: |
  "We stitch point clouds, and mark bad matches with NaN. Now and then an entry is a number just before
  I print it and NaN just after. Allocating the buffer on the worker thread seemed to help. Is pinned
  memory tied to the thread that allocates it?"
hints:
  - |
    The value changes while the host looks at it, so something is still writing. What was supposed to
    prevent that?
  - |
    `nullptr` is one particular stream, not "all of them". It is ordered with ordinary streams, but look
    at how this one was created.
  - |
    Wait for the stream that the kernel was queued in.
debrief: |
  The worker waited for the default stream, which is not ordered with a non-blocking one. The wait
  returned at once, and the dump ran at the same time as the kernel. That is how an entry could change
  between two reads.

  Memory belongs to no thread and no stream. Allocating on the worker changed the timing, so the bug
  showed less often and seemed fixed. Do not trust a fix unless you can name the ordering that it adds.

  Making the stream an ordinary one works too, until someone adds the flag again. Naming the stream says
  what you mean.

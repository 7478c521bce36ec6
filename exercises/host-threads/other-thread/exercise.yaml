format: 1
title: Since we changed the build
form: program
fails_with: [host-race]
cause: per-thread-default-stream
nvcc_flags: [--default-stream, per-thread]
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
  "We stitch point clouds, and mark bad matches with NaN. This file has not changed for a year, but our
  build settings have. Now an entry is sometimes a number when it is printed, and NaN a moment later."
hints:
  - |
    No stream is named in this file. For each CUDA call, work out which stream it uses.
  - |
    With per-thread default streams, `nullptr` means "the stream of the thread that is calling". The
    worker has queued nothing on its own, so its wait returns at once.
  - |
    Either wait on the thread that launched, or give the worker something that means the same on every
    thread: a stream that you created, or an event.
debrief: |
  The launch went to the main thread's default stream, and the worker waited for its own, which was
  empty. Starting the worker after the launch orders it after the *launch call*, not after the kernel.

  An event or a created stream is a handle that means the same on every thread. Launching and waiting on
  one thread works too. `cudaStreamPerThread` does not: it also means the calling thread's stream.

  Which thread allocates the buffer makes no difference, since memory belongs to no thread and no
  stream. `cudaDeviceSynchronize()` does work, and the next exercise shows what it costs.

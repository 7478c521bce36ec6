format: 1
title: Whose null stream?
form: program
fails_with: [host-race]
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
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 64
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "We stitch point clouds. The main thread allocates a pinned buffer and launches a kernel that marks
  bad matches with NaN. A worker waits for the null stream and dumps the buffer. There is not one
  explicit stream in the file. Since we turned on `--default-stream per-thread`, an entry is now and
  then a number when it is printed, and NaN a moment later."
hints:
  - |
    Look at the timeline in the verdict. Which stream holds the kernel, and which stream does the worker
    wait for?
  - |
    With per-thread default streams, `nullptr` means "the stream of the thread that is calling". The
    worker has queued nothing on its own, so its wait returns at once.
  - |
    Either wait on the thread that launched, or give the worker something that means the same on every
    thread: a stream that you created, or an event.
debrief: |
  The launch went to the main thread's default stream, and the worker waited for its own, which was
  empty. Starting the worker after the launch orders it after the *launch call*, not after the kernel.

  An event or a created stream is a handle that means the same everywhere. Launching and waiting on one
  thread works too. `cudaStreamPerThread` does not: it is just another way to write "mine".

  Which thread allocates the buffer makes no difference, since memory belongs to no thread and no
  stream. `cudaDeviceSynchronize()` does work, and the next exercise shows what it costs.

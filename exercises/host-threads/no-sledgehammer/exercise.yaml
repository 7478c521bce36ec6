format: 1
title: Right, at a price
form: program
fails_with: [goal-missed]
cause: above-goal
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
  - measure: waits_for_the_renderer
    counts: waits for the renderer's work
    at_most: 0
    message: The stitching waits for the renderer's work as well as its own. Wait only for the marking.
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
  "The NaNs are gone. But the stitching now takes as long as a whole frame of the renderer, which runs
  on another thread and has nothing to do with us."

  This program is right. Keep it right, and make it independent of the renderer.
hints:
  - |
    What does the worker really need to have finished? Compare that with what it gets.
  - |
    The kernel is in the main thread's default stream, which the worker cannot name. The legacy stream
    is no help, since it waits for the renderer's stream too.
  - |
    An event captures the work in one stream up to one point, and any thread may wait for it. It has to
    be recorded on the thread that launched, before the worker waits.
debrief: |
  `cudaDeviceSynchronize()` waits for every stream of every thread. It is a good experiment: if it
  removes a symptom, some wait is missing. It is a poor fix, because your code then waits for the
  slowest work in the process.

  The event means exactly "the marking is done". It does not even include work that the main thread
  queues later, as a wait for the stream might.

  Recorded on the worker, it would have captured the worker's own empty stream, and the race would be
  back.

format: 1
title: The empty histogram
form: program
fails_with: [stream-race]
cause: non-blocking-stream
cases:
  - {name: 1500 pixels, n: 1500}
  - {name: 99 pixels, n: 99}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function must only queue work, and return.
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
  "This makes a histogram of each video frame. It was fine until someone changed how our streams are
  created. Now a histogram sometimes comes back empty."
hints:
  - |
    There are two tasks for the GPU here. For each, ask where it is queued, and when it is sure to have
    finished.
  - |
    On device memory, `cudaMemset` only queues the fill, in the default stream. An ordinary stream would
    wait for that; a non-blocking one does not.
  - |
    The simplest way to order two tasks is to put them in the same stream. There is a form of the call
    that takes one.
debrief: |
  Although its name has no `Async`, the plain call does not wait for a fill of device memory. It queues
  the fill in the default stream. Ordinary streams wait for that stream, but non-blocking ones do not.
  So the fill could run after the kernel and erase its work.

  Here the `Async` form is the safer one, because it takes a stream. Without that argument it goes to
  the default stream again.

  `cudaMemcpy` between two device buffers, and `cudaMemcpy` from pageable memory, have the same problem:
  both may return before the device has the data.

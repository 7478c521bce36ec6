format: 1
title: The memset that does not wait
form: program
fails_with: [stream-race]
cases:
  - {name: 1500 pixels, n: 1500}
  - {name: 99 pixels, n: 99}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function should only queue work, and return.
  - measure: host_made_outputs
    at_most: 0
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "I clear the bins with plain `cudaMemset`, not the async one, so that they are sure to be zero before
  I launch. It was fine until we made our streams non-blocking. Now a histogram occasionally comes back
  empty."
hints:
  - |
    The verdict puts the fill and the kernel in two different lanes. Which stream is the fill in?
  - |
    On device memory, `cudaMemset` only queues the fill, in the default stream. An ordinary stream would
    wait for that; a non-blocking one does not.
  - |
    The simplest way to order two tasks is to put them in the same stream. There is a form of the call
    that takes one.
debrief: |
  Despite its name, the plain call does not wait for a fill of device memory. It was the default
  stream's tie to ordinary streams that had kept the order, and the non-blocking flag cut that tie. The
  fill could land after the kernel, and wipe out its work.

  Here the `Async` form is the safer one, because it takes a stream. Without that argument it goes to
  the default stream again.

  The same trap is set by `cudaMemcpy` between two device buffers, and by `cudaMemcpy` from pageable
  memory: both may return before the device has the data.

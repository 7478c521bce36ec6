format: 1
title: A layer that returns only its bias
form: program
fails_with: [stream-race]
cause: streams-not-ordered
nvcc_flags: [-lcublas]
tolerance: {absolute: 1e-4, relative: 1e-3}
cases:
  - {name: three requests of 40, n: 40, requests: 3}
  - {name: two requests of 5, n: 5, requests: 2}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function must only queue work, and return.
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: words_read_by_host
    at_most: 0
    message: The host reads data that the kernels should process. Keep that work on the GPU.
story: |
  "Our first server did everything in one stream, and was always right. Now each user has a stream. I have
  checked that every launch names it. Under load, some answers are just the bias, and some have negative
  values, which should be impossible."
hints:
  - |
    A request has three steps. For each one, find the line that decides which stream it is queued in.
  - |
    A cuBLAS call has no stream argument. It queues its kernels in the stream that is stored in the handle,
    and that is whatever was set last.
  - |
    The lesson names the call that changes a handle's stream. It affects only later calls, and each request
    can come in a different stream.
debrief: |
  The product was queued in the loading stream, with no order against the two kernels around it. If it ran
  first, `copy_bias` overwrote its result. If it ran last, it added to values that were already rectified.

  A handle is hidden state, like the default stream. Set its stream before each use, as ML frameworks do.
  That costs almost nothing, and work that is already queued stays in its stream. Host threads that share
  a handle could change its stream between each other's calls, so give each thread its own.

format: 1
title: The result that is one call late
form: program
fails_with: [host-race]
cause: host-does-not-wait
cases:
  - {name: nine seconds, seconds: 9}
  - {name: one second, seconds: 1}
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
  "After my last change this function became wonderfully fast. But it returns the total of the
  *previous* recording. When I step through it in the debugger, it is right."
hints:
  - |
    At each line of the host function, ask how far the GPU is sure to have got.
  - |
    The launch and the copy are only *queued* when their calls return. The stream keeps the two in
    order, but the host is not in the stream.
  - |
    The host has to wait after queueing the copy and before reading. The lesson's table has the calls;
    take care to wait for the stream that holds the work.
debrief: |
  The function was fast because it no longer waited for its own result. It added up whatever the last
  call had left in the buffer. In the debugger, the GPU had time to finish between your steps.

  The wait must come after the copy is queued, since it covers only what is in the stream so far. It
  must name this stream, because the default stream is not ordered with a non-blocking one. And a single
  `cudaStreamQuery` only asks; it counts as a wait when it returns `cudaSuccess`.

format: 1
title: An allocator of our own
form: program
fails_with: [stream-race]
cause: [streams-not-ordered, overwritten-while-read]
cases:
  - {name: four requests of 100, n: 100, requests: 4}
  - {name: one request of 30, n: 30, requests: 1}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function must only queue work, and return.
  - measure: unfreed_allocations
    at_most: 1
    message: The cache holds more than one buffer, although only one is taken at a time. Keep reusing them.
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: words_read_by_host
    at_most: 100
    message: The host reads data that the kernels should process. Keep that work on the GPU.
  - measure: busiest_thread_accesses
    at_most: 32
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "`cudaMalloc` is slow, so we keep used buffers in a cache. It has a test for every line, and served
  one stream for a year. Now that each user has a stream, one user's answer sometimes has parts of
  another's."
hints:
  - |
    When `give_back` is called, how far has the GPU got with the two kernels?
  - |
    The buffer goes back when its kernels are *queued*, not when they are finished. The next user's
    kernels come after them only if they are in the same stream.
  - |
    Store an event with each cached buffer, recorded in the stream that gives it back. The stream that
    takes the buffer waits for that event; the host need not.
debrief: |
  With one stream, "free on the host" was good enough: whoever took the buffer next was queued behind
  its last user. A second stream has no such order.

  An event makes the cache *stream-ordered*, which is what `cudaMallocAsync` does inside. The caching
  allocators of ML frameworks have the same rule, and it is why a tensor that is used in a second stream
  must be reported to them. A separate cache for each stream is safe too, but holds more memory.

format: 1
title: A piece of the next signal
form: program
fails_with: [use-after-free]
cause: free-before-last-use
cases:
  - {name: 1000 samples, n: 1000}
  - {name: 77 samples, n: 77}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function must only queue work, and return.
  - measure: unfreed_allocations
    at_most: 0
    message: Some GPU memory is never freed. Free the temporary in every call.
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
  "This draws the envelope of a signal. One call on its own is always right. With one call straight
  after another, the display sometimes shows a piece of the *next* signal."
hints:
  - |
    Draw the two streams side by side, with every call that takes a stream. What can happen to `levels`
    while `envelope` has not started?
  - |
    `cudaFreeAsync` is a task like any other. It takes effect when its own stream reaches it, and the
    next allocation may then get the same bytes.
  - |
    A free is like a write: it has to be ordered after every use. It does not have to be in the stream
    that allocated the memory.
debrief: |
  `capture` could reach the free as soon as `rectify` was done, while `envelope` had not even begun. The
  next call's allocation then got the same memory, and filled it with the next signal.

  Memory does not belong to a stream. Free it in the stream that uses it last; the event that is already
  there puts that after the earlier use. If several streams use it, join them with events first.

  Plain `cudaFree` does not help: for memory from `cudaMallocAsync`, it does not wait for anything.

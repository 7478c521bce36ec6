format: 1
title: Freed in the wrong queue
form: program
fails_with: [use-after-free]
cases:
  - {name: 1000 samples, n: 1000}
  - {name: 77 samples, n: 77}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function should only queue work, and return.
  - measure: unfreed_allocations
    at_most: 0
    message: The temporary is never freed, so every call leaks it.
  - measure: host_made_outputs
    at_most: 0
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "I moved our temporaries to `cudaMallocAsync`, and I free each one in the stream that allocated it,
  after the last launch that uses it. One call on its own is always right. With calls back to back, the
  display sometimes shows a piece of the *next* signal."
hints:
  - |
    The free is the last of these calls on the host. Where does it stand on the GPU? Follow each stream
    in the timeline.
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

  Plain `cudaFree` is no way out: for memory from `cudaMallocAsync`, it does not wait for anything.

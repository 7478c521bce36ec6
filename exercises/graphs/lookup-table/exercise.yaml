format: 1
title: The upload that spoils other data
form: program
fails_with: [use-after-free]
cause: use-before-allocation
cases:
  - {name: 200 pixels, n: 200}
  - {name: 30 pixels, n: 30}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function must only queue work, and return.
  - measure: unordered_copies
    at_least: 2
    message: The upload is not free to overlap `sharpen`. Neither may wait for the other.
  - measure: unfreed_allocations
    at_most: 0
    message: Some GPU memory is never freed. Each call must free what it allocates.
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
  "I replaced `cudaMalloc` with `cudaMallocAsync`, and the stalls are gone. This function still gives
  the right picture. But the job that ran just before it in the `compute` stream now sometimes has
  pieces of my colour table in its data."
hints:
  - |
    The pointer is returned at once. From which moment is the memory really yours?
  - |
    An allocation is a task in its stream. Until the stream reaches it, the same bytes may still belong
    to earlier work in that stream. Other streams are not ordered after it.
  - |
    Every use must be ordered after the allocation. Allocate in the stream that uses the memory first,
    or pass an event. An event recorded after `sharpen` would cost the overlap.
debrief: |
  The pool may hand out memory that an earlier `cudaFreeAsync` in the same stream has not released yet,
  because the stream will get there first. That is safe for that stream only. The upload ran in another
  stream, and wrote into memory that still belonged to the earlier job.

  Treat `cudaMallocAsync` and `cudaFreeAsync` like writes to the buffer. Allocating in the stream of the
  first use and freeing in the stream of the last use needs no extra events.

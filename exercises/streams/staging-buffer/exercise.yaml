format: 1
title: Chunks from later in the recording
form: program
fails_with: [host-race]
cause: buffer-reused-in-flight
cases:
  - {name: four chunks and a bit, n: 1100}
  - {name: two chunks, n: 512}
  - {name: less than a chunk, n: 99}
goals:
  - measure: device_waits
    at_most: 0
    message: This waits for all the work on the device. Wait only for your own.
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
  "This sends a long recording to the GPU a chunk at a time. All the GPU work is in one stream, so it
  must be in order. Yet some chunks of the output are copies of a later chunk."
hints:
  - |
    The host gets through the loop much faster than the GPU. What has it done by the time the GPU starts
    on the first chunk?
  - |
    `cudaMemcpyAsync` does not take a snapshot of pinned memory. It reads the buffer when the stream
    gets that far, and by then the host may be several rounds ahead.
  - |
    This is *read, wait, write* with the host as the writer. Before it refills the buffer, the host
    itself has to wait until the last upload is done. It need not wait for the kernel.
debrief: |
  The stream kept the uploads and the kernels in order, so `chunk` was safe. But `memcpy` is host code,
  and ran ahead of them all. The host must not change a pinned buffer from the call of the copy until
  the copy has finished.

  An event recorded just after the upload lets the host refill while the kernel runs.
  `cudaStreamSynchronize` is right too, and waits a little longer. `cudaStreamWaitEvent` does not help
  here, because it holds back a stream and never the host.

  A second staging buffer, without a wait, would only delay the bug by one round.

format: 1
title: Write a pipeline of streams
task: write
form: program
fails_with: [wrong-result]
cases:
  - name: seven chunks and a bit
    n: 930
    goals:
      - measure: unordered_copies
        at_least: 20
        message: Too few of your copies can overlap a kernel. In each of the two calls, at least 10 of the 16 must.
      - measure: slot_words_used
        counts: words of the slots that were used
        at_least: 256
        message: The chunks do not pass through the slots. The whole image would not fit on the device.
  - {name: two chunks, n: 256}
  - {name: less than a chunk, n: 50}
goals:
  - measure: device_waits
    at_most: 0
    message: This waits for all the work on the device. Wait only for your own.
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
  Write `brighten_image`. The image is too large for the device, so it goes through in chunks: upload,
  kernel, download. The device has room for three chunks.

  The copies of one chunk must be free to overlap the kernel of another. The result must be complete
  when your function returns.
hints:
  - |
    Take one slot. What happens to it, in which order, from its first chunk to its second?
  - |
    Everything that happens to one slot must stay in order, and different slots need no order at all. A
    stream gives exactly that.
  - |
    Create a stream for each slot, and queue all three steps of a chunk in the stream of its slot. The
    last chunk can be short. Wait for every stream before you return.
debrief: |
  With a stream for each *slot*, the order within a stream protects the slot, and no event is needed.
  With a stream for each *step*, you need events in both directions: full, and free again.

  `cudaStreamDestroy` does not wait for the work in the stream, so the host must wait before it says
  that the result is complete.

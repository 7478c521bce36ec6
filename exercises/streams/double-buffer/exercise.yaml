format: 1
title: Data from two chunks later
form: program
fails_with: [stream-race]
cause: overwritten-while-read
cases:
  - name: six chunks and a bit
    n: 1600
    goals:
      - measure: unordered_copies
        at_least: 10
        message: Too few of your uploads can overlap a kernel. Each must be free to overlap the kernel just before it.
      - measure: buffer_words_filled
        counts: words of the two buffers that were filled
        at_least: 256
        message: The chunks no longer pass through the two buffers. A long recording would not fit on the device whole.
  - {name: three chunks, n: 768}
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
  "We upload one chunk while the kernel works on another. It was right until we made the kernel do more.
  Now some chunks come out with the data from two chunks later."
hints:
  - |
    Suppose that the kernel is very slow. Draw the two streams side by side for four chunks, with each
    task as early as it is allowed to be.
  - |
    The event says "this buffer is full". Nothing says "this buffer is free again", so the upload stream
    may run as far ahead as it likes.
  - |
    You need events in the other direction too, one for each buffer. An upload should wait for the
    kernel that last used *its* buffer, and not for the one just before it.
debrief: |
  This is the tiled product again, with streams in place of threads: a buffer that is reused needs both
  *full* and *free*. In a block, one barrier gave both for two buffers, because every thread waits at
  it. An event orders in one direction only.

  In the first two rounds `emptied` has never been recorded, so the wait does nothing, which is what is
  needed.

  A single `emptied` event for both buffers is safe, but it always holds the *latest* kernel. Each
  upload would then wait for the kernel that it was meant to overlap.

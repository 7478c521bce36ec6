format: 1
title: Two buffers are not enough
form: program
fails_with: [stream-race]
cases:
  - name: six chunks and a bit
    n: 1600
    goals:
      - measure: unordered_copies
        at_least: 5
        message: Uploads now wait for the kernel just before them. Each must be free to overlap it.
      - measure: buffer_words_filled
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
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Classic double buffering: upload into one buffer while the kernel works on the other, and an event so
  that no kernel starts before its data is there. It was right until we made the kernel do more. Now
  some chunks come out with the data from two chunks later."
hints:
  - |
    The racing upload and kernel use the same buffer. Which chunk is each of them for?
  - |
    The event says "this buffer is full". Nothing says "this buffer is free again", so the upload stream
    may run as far ahead as it likes.
  - |
    You need events in the other direction too, one for each buffer. An upload should wait for the
    kernel that last used *its* buffer, and not for the one just before it.
debrief: |
  It is the tiled product again, with streams for threads: a reused buffer needs both *full* and *free*.
  In a block, one barrier gave both for two buffers, because everyone waits at it. An event works in one
  direction only.

  In the first two rounds `emptied` has never been recorded, so the wait does nothing, which is just
  what is needed.

  A single `emptied` event for both buffers is safe, but it always holds the *latest* kernel. Each
  upload would then wait for the kernel that it was meant to overlap.

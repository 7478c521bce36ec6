format: 1
title: The video pipeline
form: program
fails_with: [host-race, stream-race]
cause: [buffer-reused-in-flight, overwritten-while-read, non-blocking-stream, waited-for-other-stream]
cases:
  - name: seven frames
    frames: 7
    goals:
      - measure: unordered_copies
        at_least: 10
        message: Too few of your uploads can overlap a kernel. Each must be free to overlap the kernel just before it.
  - {name: two frames, frames: 2}
  - {name: one frame, frames: 1}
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
  "The motion alarm keeps up with the camera at last. But some counts are zero, some belong to another
  frame, and the last one is often missing. With `CUDA_LAUNCH_BLOCKING=1` nearly all of that goes away."

  There are five bugs, all in the host code.
hints:
  - |
    Take one piece of memory at a time: `staging`, `image`, `count`, `counts`. Who writes it, who reads
    it, and who writes it next? In which stream is each, or is it the host?
  - |
    Each of the two kinds of buffer needs both *full* and *free again*. Check what every event has
    captured at the moment that it is recorded, and which stream every call really goes to.
  - |
    Look back at `staging-buffer`, `missing-event`, `double-buffer`, `late-memset` and `wrong-stream`.
    Each of their bugs is here too.
debrief: |
  The five, in order:

  1. The host refilled a staging buffer that was still waiting to be uploaded.
  2. `filled` was recorded before the upload, so it did not capture it.
  3. An upload could overwrite an image that a kernel was still reading.
  4. The counter was cleared in the default stream.
  5. The last wait was for the uploads, and not for the results.

  One host wait, for the kernel of two frames ago, can fix both the first and the third.

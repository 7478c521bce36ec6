format: 1
title: Four clean reports
form: program
fails_with: [stream-race, host-race]
cause: [pageable-download-not-awaited, non-blocking-stream]
cases:
  - {name: 200 pixels, n: 200}
  - {name: 20 pixels, n: 20}
goals:
  - measure: device_waits
    at_most: 0
    message: This waits for all the work on the device. Wait only for your own.
  - measure: waits_for_others
    counts: waits for another user's stream
    at_most: 0
    message: >-
      The function waits for another user's work as well as its own. The default stream does that: it waits
      for every blocking stream. Keep your work in `stream`.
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
  "My reviewer will not approve this function, and says that it works only by luck. But the result is
  right, and I have run all four tools."

  ```console
  $ compute-sanitizer --tool memcheck ./clean-report
  198 pixels are lit (should be 198)
  ========= ERROR SUMMARY: 0 errors
  $ compute-sanitizer --tool racecheck ./clean-report
  ========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)
  $ compute-sanitizer --tool initcheck ./clean-report
  ========= ERROR SUMMARY: 0 errors
  $ compute-sanitizer --tool synccheck ./clean-report
  ========= ERROR SUMMARY: 0 errors
  ```

  Find out what the reviewer means. Your fix must not wait for the work that others have queued in their own
  streams, which may be blocking streams.
hints:
  - |
    The lesson lists what each tool checks. Which parts of this file does none of them check?
  - |
    The function queues three tasks, and then reads a result. For each step, name the stream, and what
    makes it wait for the step before. Use only what CUDA promises.
  - |
    A copy between two device buffers does not hold the host back, and it goes to the default stream if
    you name none. An asynchronous download needs a wait before the host reads, even into a local variable.
debrief: |
  There were two races. The first copy was in the default stream, so the kernel could start before it.
  And the host read `result` without waiting for the download. A download into pageable memory usually
  blocks the host, but CUDA says only that it *might*.

  None of the four tools checks the order between streams, or between a stream and the host. "0 errors"
  means that one run had no error of the kinds that the tool looks for. For all other bugs you need the
  question of this course: what makes this access wait for that one?

  Waiting for the first copy in the default stream would also remove its race. But the default stream
  waits for every blocking stream, so the function would then wait for other users too.

format: 1
title: The right camera lags
form: program
fails_with: [stream-race]
cause: streams-not-ordered
cases:
  - {name: lines of 1000, n: 1000}
  - {name: lines of 77, n: 77}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function must only queue work, and return.
  - measure: unordered_kernels
    at_least: 4
    message: In at least one call, the two searches run one after the other. They must be free to overlap in every call.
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
  "This compares the pictures of two cameras. It is right on my desk. On the robot, where the GPU has
  other work, the right half of the picture is one frame behind."
hints:
  - |
    For each array, write down which kernel writes it and which reads it. What puts the one before the
    other?
  - |
    `compare` needs the results of both streams, but is queued in only one. Being launched later is not
    an order between streams. That stream has to wait for a point in the other.
  - |
    Mark the point with an event, and make the other stream wait for it. The order of the calls matters:
    an event captures only what is queued when it is recorded.
debrief: |
  This pattern is called *fork and join*: the searches run side by side, and the event joins `second`
  back into `first`. The host only queues. It may even destroy the event at once, since the wait has
  already captured what it needs.

  Recording before the launch captures nothing, and waiting before the record waits for nothing. Both
  calls still succeed.

  Synchronising on the host removes the race, but the host can then queue nothing more until the GPU has
  finished. Putting everything in one stream removes it too, along with the overlap.

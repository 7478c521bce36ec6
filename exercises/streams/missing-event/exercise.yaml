format: 1
title: Two streams that never meet
form: program
fails_with: [stream-race]
cases:
  - {name: lines of 1000, n: 1000}
  - {name: lines of 77, n: 77}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function should only queue work, and return.
  - measure: unordered_kernels
    at_least: 2
    message: The two searches now run one after the other. Leave them unordered.
  - measure: host_made_outputs
    at_most: 0
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "The two cameras are independent, so I gave each a stream. The comparison is launched last, after
  both. It is right on my desk. On the robot, where the GPU has other work, the right half of the
  picture lags a frame behind."
hints:
  - |
    Which stream is each of the two racing kernels in? Being launched later is not an ordering between
    streams.
  - |
    `compare` needs the results of both streams, but stands in the queue of only one. That stream has to
    wait for a point in the other, without the host waiting for either.
  - |
    Mark the point with an event, and make the other stream wait for it. The order of the calls matters:
    an event captures only what is queued when it is recorded.
debrief: |
  Fork and join: the searches run side by side, and the event joins `second` back into `first`. The host
  only queues. It may even destroy the event at once, since the wait has already captured what it needs.

  Recording before the launch captures nothing, and neither does waiting before the record. Both calls
  succeed all the same.

  Synchronising on the host removes the race, but the host can then queue nothing more until the GPU
  catches up. Putting everything in one stream removes it too, along with the overlap.

format: 1
title: The training loop
form: program
fails_with: [host-race, stream-race]
cause: [buffer-reused-in-flight, overwritten-while-read, non-blocking-stream, waited-for-other-stream]
cases:
  - name: five steps
    steps: 5
    goals:
      - measure: unordered_copies
        at_least: 8
        message: Too few copies can overlap a kernel. Each batch's upload must be free to overlap the step before it.
  - {name: two steps, steps: 2}
  - {name: one step, steps: 1}
goals:
  - measure: device_waits
    at_most: 0
    message: This waits for all the work on the device. Wait only for your own.
  - measure: unfreed_allocations
    at_most: 0
    message: Some GPU memory is never freed. Each call must free what it allocates.
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: busiest_thread_accesses
    at_most: 32
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Our trainer loads the next batch and saves a checkpoint while the GPU works. It is twice as fast as
  the simple version. But two runs with one seed end with different weights, and a restored checkpoint
  does not match any step."

  Nobody knows how many bugs there are.
hints:
  - |
    List the memory: each staging buffer, each batch, the weights, the snapshot. For each, write down
    who writes and reads it over three steps, and in which stream.
  - |
    Check every event: what has been queued in its stream at the moment that it is recorded, and who
    waits for it, the host or a stream? Then look for calls that name no stream.
  - |
    A copy in another stream needs an order at both ends. The checkpoint must start after the step that
    it saves, and finish before the next step changes the weights.
debrief: |
  There were four bugs.

  1. The weights were cleared in the default stream, which has no order with the non-blocking `compute`
     stream.
  2. The loader made the *stream* wait before the host refilled a staging buffer. The host itself must
     wait.
  3. The checkpoint's copy waited for the step before it, but the next step did not wait for the copy,
     so the snapshot mixed two steps.
  4. The last checkpoint was written out after a wait for `compute`, but its copy is in `saving`. Making
     `compute` wait for each copy fixes both this and the third.

  That is the end of the course. Every bug in it came down to one question: *what makes this access wait
  for that one?* Try `warpbook check` on a program of your own.

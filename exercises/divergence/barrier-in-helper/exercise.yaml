format: 1
title: The old symptom is back
form: kernel
fails_with: [divergent-barrier]
cause: barrier-in-divergent-code
cases:
  - {name: one patch, patches: 1, threshold: 150}
  - {name: three patches, patches: 3, threshold: 128}
  - {name: two bright patches, patches: 2, threshold: 70}
goals:
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 16
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
  - measure: global_loads
    at_most: 4000
    message: The image is read many times. Read each pixel once, and share what you found.
story: |
  "The reflection kernel was right. Then I split it into functions to make it easier to read, and the
  old symptom came back: neighbours disagree about a cell. Do some things not work outside a
  `__global__` function?"
hints:
  - |
    Follow thread (0, 0) and thread (5, 5) from the first line to the last, into every function that
    they call.
  - |
    A barrier works just as well in a function. But calling that function is then a barrier, and the
    rule about conditions applies to the call.
  - |
    The border threads write cells that the inner ones read, so they must take part. Either everyone
    calls the helper, or the barrier leaves it.
debrief: |
  The helper was right. Its call stood under a condition, so the 60 border threads never reached the
  barrier inside it. Moving code into a function had hidden the barrier from the programmer.

  Letting the border threads return early does not help: a barrier does not order the writes of a thread
  that has exited. Calling the helper from an `else` as well makes two call paths, which count as two
  barriers.

  If a function holds a barrier, say so in its comment: *every thread of the block must call this*.

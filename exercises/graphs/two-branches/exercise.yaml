format: 1
title: Half of the layer is frozen
form: program
fails_with: [wrong-result]
cases:
  - {name: inputs of 200, n: 200}
  - {name: inputs of 30, n: 30}
goals:
  - measure: unordered_kernels
    at_least: 8
    message: The two branches are not always free to overlap. Leave them unordered in the graph.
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
  "The layer has two branches, and I gave each a stream so that they overlap in the graph. No call
  reports an error. The output is right for the input that we record with. For every later input it is
  wrong."
hints:
  - |
    How many kernels does the graph hold? Think about what each of the three launches does at the moment
    that it is called.
  - |
    Capture belongs to a stream. A launch into another stream is not recorded: it runs once, at once. A
    second stream joins the capture when it waits for an event from the first.
  - |
    Fork with an event from `stream` that `side` waits for, before either branch. Join with an event
    from `side` that `stream` waits for, before the kernel that needs both.
debrief: |
  `side` was never part of the capture, so its kernel ran once during recording. The graph held two
  kernels, and used the gate of the first input for ever.

  In a capture, events become the graph's edges. The fork brings the second stream in, and the join must
  bring it back before the capture ends. Where you put them decides what can overlap, and what is
  ordered: a join after the last kernel is legal, but leaves that kernel racing with the branch.

format: 1
title: The left speaker is too loud
task: schedule
form: program
fails_with: [stream-race]
cause: [streams-not-ordered, overwritten-while-read]
cases:
  - name: one sample
    n: 1
    calls: 1
    goals:
      - measure: unordered_kernels
        at_least: 2
        message: The two channels now run one after the other. They must be free to overlap.
  - name: two calls with 100 samples that the caller copies in and out
    n: 100
    calls: 2
    copies: 1
    goals:
      - measure: unordered_kernels
        at_least: 4
        message: In at least one call, the two channels run one after the other. They must be free to overlap.
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function must only queue work, and return.
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
story: |
  "Each channel has its own stream, its own buffer and its own volume. Now and then the left channel
  comes out at the volume of the right one."

  Choose an order of the two streams that gives a channel the wrong volume. Then fix the program.
hints:
  - |
    There are four tasks: two in each stream. Try running the first task of both streams before either
    second task.
  - |
    A `__constant__` variable exists once for the whole program, not once for each stream or launch.
    Both streams write it, and both kernels read it.
  - |
    Give each launch its own copy of the value. Kernel arguments are copied when the launch is queued.
debrief: |
  Each stream kept its own copy and kernel in order, but nothing ordered one stream's copy against the
  other stream's kernel. `__constant__` and `__device__` variables are global state: a function that
  uses one is not safe to call in two streams at once.

  An argument belongs to one launch, so it needs no ordering. For a table that is too large for
  arguments, give each stream its own part of the memory. An event between the channels would be safe
  too, but they could no longer overlap.

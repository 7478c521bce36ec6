format: 1
title: The schedule that has no effect
form: program
fails_with: [wrong-result]
cases:
  - name: four steps of 150 weights
    n: 150
    steps: 4
    goals:
      - measure: graph_kernels
        at_least: 8
        message: Too few kernels run in a graph. Keep running every step in the graph.
  - name: one step of 20 weights
    n: 20
    steps: 1
    goals:
      - measure: graph_kernels
        at_least: 2
        message: Too few kernels run in a graph. Keep running every step in the graph.
goals:
  - measure: host_waits
    at_most: 2
    message: The host waits in the middle of training. In each of the two calls it may wait once, at the end.
  - measure: unfreed_allocations
    at_most: 0
    message: Some GPU memory is never freed. Each call must free what it allocates.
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
  "We lower the learning rate at every step. Since the update became a graph, training is faster, but it
  no longer settles down at the end. I print `rate` before each launch, and it has the right value."
hints:
  - |
    The weights are wrong in the same way in every run. Work out one weight by hand: which rates did the
    GPU really use?
  - |
    Capture copies a kernel's arguments into the graph. Changing the host variable afterwards changes
    nothing in it.
  - |
    Pass a pointer to device memory, and set that memory in the stream before each launch. Take care
    that the host does not overwrite a value that is still waiting to be copied.
debrief: |
  A graph replays launches, not the host code that made them. Arguments, grid sizes and host-side `if`s
  are fixed at capture. Whatever changes between launches must be in memory that the graph points to, or
  be set with a graph update.

  A single pinned variable is the tempting place for it, but the host runs ahead and overwrites it
  before the GPU has read it. A small kernel that takes the value as an argument is safe, because each
  launch has its own copy.

format: 1
title: Recorded once, run many times
form: program
fails_with: [use-after-free]
cause: kernel-uses-freed-memory
cases:
  - name: three steps of 60, then one of 200
    n: 60
    longer: 200
    steps: 3
    goals:
      - measure: graph_kernels
        at_least: 4
        message: Too few kernels run in a graph. Keep running every step in the graph.
  - name: one step of 30, then one of 70
    n: 30
    longer: 70
    steps: 1
    goals:
      - measure: graph_kernels
        at_least: 2
        message: Too few kernels run in a graph. Keep running every step in the graph.
goals:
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
  "Launch overhead was most of our step, so I recorded the step as a graph. I did not change the code of
  the step at all. It works in the test program. In the real one, arrays that have nothing to do with it
  get overwritten."
hints:
  - |
    During capture, no kernel runs. List the addresses that the graph has recorded. What is each one
    when the graph is launched?
  - |
    A graph stores pointers. It does not own what they point to, and it does not keep it alive.
  - |
    The temporary must live until the last launch of the graph has finished. Let the caller own it, or
    allocate and free it with the stream-ordered calls inside the capture.
debrief: |
  Before the graph, the temporary had to live for one step. Now every launch uses the address that was
  recorded, long after the owner's destructor has freed it. The next allocation gets the same memory,
  and the graph writes into it.

  Everything that a graph points to must outlive the graph's last launch. `cudaMallocAsync` and
  `cudaFreeAsync` inside a capture become nodes of the graph, which then owns that memory itself.

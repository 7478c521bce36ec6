format: 1
title: Write a moving sum
task: write
form: kernel
fails_with: [wrong-result]
cases:
  - name: 300 samples
    n: 300
    goals:
      - measure: global_loads
        at_most: 360
        message: A block makes more loads from global memory than it needs samples. Load each once, and share it.
      - measure: writing_threads
        at_least: 150
        message: Too few threads write a result. Keep the work spread over the threads.
  - {name: 64 samples, n: 64}
  - {name: three samples, n: 3}
goals:
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  Write `moving_sum`. Each output is the sum of nine samples: its own, the four before it and the four
  after it. Samples outside the array count as 0.

  Nine threads need each sample, but a block may load it from global memory only once. It may not load
  samples that it does not need.
hints:
  - |
    Which samples does a block of 64 threads need? It is more than 64.
  - |
    Copy the 72 samples that the block needs into shared memory. The extra four at each end are called
    the *halo*. Some threads must load two samples.
  - |
    Store 0 for positions outside the array, so that the adding loop needs no test. Threads past `n`
    have no output, but they must still fill their part of the tile and reach the barrier.
debrief: |
  This is the pattern of most stencil and convolution kernels: load a tile with its halo, wait at a
  barrier, and compute from shared memory.

  The test `i < n` belongs on the load and on the final store. A thread that returns early leaves its
  element of the tile unwritten, and its neighbours read that element.

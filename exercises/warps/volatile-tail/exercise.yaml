format: 1
title: The classic reduction
form: kernel
fails_with: [shared-race]
cause: volatile-is-no-barrier
cases:
  - name: 256 values
    n: 256
    goals:
      - measure: reading_threads
        at_least: 64
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: 700 values, n: 700}
  - {name: 41 values, n: 41}
goals:
  - measure: busiest_thread_accesses
    at_most: 64
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 5
    message: The whole block waits while one warp works. Finish the sum within that warp.
story: |
  "I copied this reduction from a famous set of slides. Half the CUDA code in the world must look like
  this, and it gives the right sum every time I run it. My reviewer says that it has been wrong since
  2017."
hints:
  - |
    For each addition in the kernel, ask which thread wrote the value that it reads, and what orders the
    two.
  - |
    The six lines assume that all lanes load, then all lanes store, line by line. `volatile` makes the
    accesses happen, but does not keep the lanes together. There are races between the lines, and within
    each: lane 0 reads element 16 while lane 16 writes it.
  - |
    Between steps the lanes must meet. Within a step, either keep the upper lanes from writing, as the
    loop above does, or read first and write later. Or move the 32 values into registers and use a
    shuffle.
debrief: |
  Those slides were written for GPUs that ran all lanes of a warp in step. Since Volta, in 2017, CUDA no
  longer promises that.

  The usual fix, a `__syncwarp()` after each line, is only half of it. All 32 lanes run each line, so
  lane 16 writes the element that lane 0 is reading in the same step. It needs a guard as well, or a
  second `__syncwarp()` between the read and the write.

  Shuffles avoid the problem: each one waits for the lanes and moves the value in a single call, and
  there is no memory to race on.

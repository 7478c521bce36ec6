format: 1
title: The race across a barrier
form: kernel
fails_with: [divergent-barrier]
cases:
  - name: 300 readings by 128 threads
    n: 333
    threads: 128
    readings: 300
    goals:
      - measure: reading_threads
        at_least: 64
        message: Most of the block is idle. Keep the work spread over the threads.
  - {name: 256 readings by 64 threads, n: 100, threads: 64, readings: 256}
  - {name: 5 readings by 96 threads, n: 150, threads: 96, readings: 5}
goals:
  - measure: busiest_thread_accesses
    at_most: 400
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 40
    message: With this many barriers the threads take turns instead of working together.
story: |
  "My outer loop holds two strided loops. The first reads a shared array, and the second overwrites it.
  In front of each I have `__syncthreads()` *and* `__threadfence_block()`. A race checker still reports
  half a million hazards between the two loops. How can there be a race across a barrier?"
hints:
  - |
    The verdict shows two barriers with threads waiting at each. Which threads are at which? Compare the
    split with the number of readings.
  - |
    With 300 readings and 128 threads, how often does thread 0 go round the outer loop? And thread 100?
    A loop condition is a branch like any other, and a barrier inside needs it to be uniform.
  - |
    Count the rounds with something that is the same for all threads. Then guard only the one statement
    that some threads must skip in the last round.
debrief: |
  The loop began at `threadIdx.x`, so in the last, short round some threads had already left it. A GPU
  pairs their barrier after the loop with the others' barrier inside it. From then on the two groups are
  a phase apart, and that is how accesses on opposite sides of a barrier come to race.

  The strided form `for (i = t; i < n; i += blockDim.x)` is fine for the inner loops, which hold no
  barrier. Around a barrier, step a uniform base and guard the work.

  Deleting the last barrier lets the early threads exit, but their cells then miss the final step. The
  fences never did anything: a barrier already orders memory.

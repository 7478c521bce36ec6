format: 1
title: Right for 256 readings, wrong for 300
form: kernel
fails_with: [divergent-barrier]
cause: barrier-in-divergent-code
cases:
  - name: 300 readings by 128 threads
    n: 333
    threads: 128
    readings: 300
    goals:
      - measure: reading_threads
        at_least: 64
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: 256 readings by 64 threads, n: 100, threads: 64, readings: 256}
  - {name: 5 readings by 96 threads, n: 150, threads: 96, readings: 5}
goals:
  - measure: busiest_thread_accesses
    at_most: 400
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 40
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "My simulation takes sensor readings as it goes. With 256 readings it matches the CPU. With 300, parts
  of the ring are wrong. I have put `__syncthreads()` *and* `__threadfence_block()` in front of every
  stage, and it makes no difference."
hints:
  - |
    With 300 readings and 128 threads, follow thread 0 and thread 100 from start to end. Do they do the
    same things?
  - |
    Thread 0 makes three rounds of the outer loop, and thread 100 makes two. A loop condition is a
    branch like any other, and a barrier inside needs it to be the same for all threads.
  - |
    Count the rounds with something that is the same for all threads. Then guard only the one statement
    that some threads must skip in the last round.
debrief: |
  The loop began at `threadIdx.x`, so in the last, short round some threads had already left it. A GPU
  may pair their barrier after the loop with the others' barrier inside it. From then on the two groups
  are one barrier apart, and accesses on opposite sides of a barrier can race.

  The strided form `for (i = t; i < n; i += blockDim.x)` is fine for the inner loops, which hold no
  barrier. Around a barrier, count with a value that is the same for all threads, and guard the work.

  Deleting the last barrier lets the early threads exit, but their cells then miss the final step. The
  fences do nothing and can go: a barrier already orders memory.

format: 1
title: Your first race
form: kernel
fails_with: [shared-race]
cause: missing-barrier
cases:
  - {name: 64 values, n: 64}
  - {name: 37 values, n: 37}
  - name: 256 values
    n: 256
    goals:
      - measure: writing_threads
        at_least: 64
        message: Too few threads write a result. Keep the work spread over the threads.
goals:
  - measure: busiest_thread_accesses
    at_most: 200
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 8
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  Each thread puts one value into a shared tile, and takes out the value from the other end. It worked
  for 32 values. With more, the array sometimes comes back with garbage in it.

  Open the file, fix it at the `TODO`, and save. One new line is enough.
hints:
  - |
    The verdict marks two lines. One thread writes an element of `tile` on the first, and a different
    thread reads that element on the second.
  - |
    Threads do not run at the same speed. A fast one can reach the second line before a slow one has run
    the first. They need a place to wait for each other.
  - |
    The lesson names the call that holds every thread of a block until all have arrived. It has to come
    after every write to the tile and before every read.
debrief: |
  That is the whole loop: read the verdict, edit, save.

  `__syncthreads()` holds each thread until the whole block has arrived, so every write above it happens
  before every read below it. Above both lines, or below both, it would not have ordered them.

  Why did 32 values work? A GPU runs threads in groups of 32, called *warps*, which usually move
  together. That is why tests seldom show a race, and why Warpbook checks the ordering as well as the
  result.

  From the next exercise on, nothing marks the bug. You find it.

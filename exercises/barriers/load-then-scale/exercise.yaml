format: 1
title: The matrix that is only partly scaled
form: kernel
fails_with: [shared-race]
cases:
  - {name: 5x5 in a 16x16 block, dim: 5, width: 16, height: 16, counting: 1}
  - {name: 3x3 in a 3x3 block, dim: 3, width: 3, height: 3}
  - {name: 3x3 in a 4x4 block, dim: 3, width: 4, height: 4}
  - {name: 6x6 in a 7x7 block, dim: 6, width: 7, height: 7}
  - {name: 6x6 in a 16x16 block, dim: 6, width: 16, height: 16}
goals:
  - measure: busiest_thread_accesses
    at_most: 70
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 12
    message: With this many barriers the threads take turns instead of working together.
  - measure: shared_stores
    at_least: 9
    message: The matrix no longer passes through shared memory.
story: |
  "I copy a small matrix into shared memory, a device function multiplies every cell by -2, and I copy
  it back. With exactly one thread per cell it is always right. With a bigger block, say 5x5 cells and
  16x16 threads, some cells can come back unscaled. I do call `__syncthreads()`. Does it do anything at
  all?"
hints:
  - |
    Look at the two threads in the verdict. The one that loads a cell is not the one that scales it.
  - |
    Loading numbers the threads by `flat`, and scaling by row and column. In a 16x16 block, cell 5 of a
    5x5 matrix is loaded by thread (5, 0) and scaled by thread (0, 1). Each change of hands needs its
    own wait.
  - |
    The barrier that is there covers the hand-over from scaling to copying back. The other hand-over
    needs one too, at a place that every thread reaches.
debrief: |
  A cell changes hands twice: from its loader to its scaler, and back. Each hand-over needs a barrier,
  and the kernel had only the second. Moving that one up merely moves the race.

  In a block of exactly dim x dim threads the two numberings agree, each cell stays with one thread, and
  no barrier is needed at all. That is why the first tests passed. It also points to another fix: number
  the threads the same way throughout.

  A fence, `volatile` or a sleep would not do, since none of them makes the scaler wait for the loader.

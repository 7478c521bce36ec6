format: 1
title: The matrix that is only partly scaled
form: kernel
fails_with: [shared-race]
cause: missing-barrier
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
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
  - measure: shared_stores
    at_least: 9
    message: The matrix no longer passes through shared memory.
story: |
  "I copy a small matrix into shared memory, a device function multiplies every cell by -2, and I copy
  it back. With exactly one thread per cell it is always right. With a bigger block, say 5x5 cells and
  16x16 threads, some cells can come back unscaled."
hints:
  - |
    Take cell 5 of a 5x5 matrix, in a 16x16 block. Which thread loads it, which scales it, and which
    copies it back?
  - |
    Loading numbers the threads by `flat`, and scaling by row and column. Cell 5 is loaded by thread (5,
    0) and scaled by thread (0, 1). Each time a cell passes to another thread, that thread must wait.
  - |
    The barrier that is there separates scaling from copying back. Loading and scaling need one too, at
    a place that every thread reaches.
debrief: |
  A cell passes between threads twice: from the thread that loads it to the thread that scales it, and
  back. Each step needs a barrier, and the kernel had only the second. Moving that one up only moves the
  race.

  In a block of exactly dim x dim threads the two numberings agree, each cell stays with one thread, and
  no barrier is needed at all. That is why the first tests passed. It also suggests another fix: number
  the threads the same way throughout.

  A fence, `volatile` or a sleep would not work, because none of them makes one thread wait for another.

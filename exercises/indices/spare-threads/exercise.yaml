format: 1
title: Ten cells out of twenty-five
form: kernel
driver: ../../barriers/load-then-scale/driver.cu
fails_with: [wrong-result]
cases:
  - {name: 3x3 in a 4x4 block, dim: 3, width: 4, height: 4, counting: 1}
  - {name: 3x3 in a 3x3 block, dim: 3, width: 3, height: 3}
  - {name: 5x5 in a 16x16 block, dim: 5, width: 16, height: 16}
  - {name: 5x5 in a 7x7 block, dim: 5, width: 7, height: 7}
  - {name: 6x6 in a 10x10 block, dim: 6, width: 10, height: 10}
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
  "A 3x3 matrix in a 3x3 block is right. In a 4x4 block I get `0 -2 -4 -6 -8 -10 -12 7 8`, every single
  time. With 5x5 cells and 16x16 threads, only ten cells are scaled. I am now sure that
  `__syncthreads()` does nothing."
hints:
  - |
    The same cells are wrong on every run. Which thread should scale the first wrong cell?
  - |
    In a 4x4 block, the cell in row 2, column 1 belongs to thread (1, 2). Work out the value of `flat`
    for that thread.
  - |
    Each guard suits one numbering of the threads. `scale` numbers them by row and column. See what it
    already checks for itself.
debrief: |
  The barriers were right. `flat < dim * dim` picks the first dim x dim threads in row order, but
  `scale` needs the top left *square* of the block. In a 4x4 block, threads (1, 2) and (2, 2) have flat
  indices 9 and 10, so the guard excluded them and cells 7 and 8 were never scaled.

  No barrier can help a thread that never does its work. When a result is wrong in the same way every
  time, look at the indices before the timing.

format: 1
title: It works for me, but not for my colleague
form: kernel
driver: ../../barriers/load-then-scale/driver.cu
fails_with: [shared-race, global-race]
cause: same-element
cases:
  - {name: 5x5 in an 8x6 block, dim: 5, width: 8, height: 6, counting: 1}
  - {name: 6x6 in a 6x6 block, dim: 6, width: 6, height: 6}
  - {name: 6x6 in a 32x8 block, dim: 6, width: 32, height: 8}
  - {name: 5x5 in a 5x9 block, dim: 5, width: 5, height: 9}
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
  "It works for every launch that I try: 6x6 threads, 8x8, 16x16. A colleague launched it with 5x9
  threads, and parts of the matrix came back untouched. With 32x8 threads the result looks right, but
  she does not trust it."
hints:
  - |
    What do the launches that work have in common? Take a block 8 wide and 6 high, and work out which
    cells its first two rows of threads copy.
  - |
    Threads (6, 0) and (0, 1) get the same value of `flat`. A flat index should give every thread a
    number of its own, with no gaps.
  - |
    One step in `y` skips one whole row of threads. How many threads are there in a row?
debrief: |
  A row of the block is `blockDim.x` threads long. With `blockDim.y` in its place, a wide block gives
  two threads the same index, which is a race. A tall block leaves gaps, which are cells that nobody
  copies. A square block hides both.

  When a store races with itself, two threads have computed the same address. No barrier can stand
  between a line and itself, so fix the index. And test with sizes that differ in every dimension.

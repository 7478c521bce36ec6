format: 1
title: A block that is not square
form: kernel
driver: ../../barriers/load-then-scale/driver.cu
fails_with: [shared-race, global-race]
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
    message: With this many barriers the threads take turns instead of working together.
  - measure: shared_stores
    at_least: 9
    message: The matrix no longer passes through shared memory.
story: |
  "At last it works for every square block that I try. Then a colleague launched it with 32x8 threads,
  and the race checker lit up. With 5x9 threads there is no race, but parts of the matrix come back
  untouched. The barriers are all in place."
hints:
  - |
    Both sides of the race are the same line, and both are writes. No barrier can stand between a line
    and itself. Look at the coordinates of the two threads.
  - |
    Work out `flat` for those two threads. A flat index should give every thread a number of its own,
    with no gaps.
  - |
    One step in `y` skips one whole row of threads. How many threads are there in a row?
debrief: |
  A row of the block is `blockDim.x` threads long. With `blockDim.y` in its place, a wide block gives
  two threads the same index, which is a race, and a tall block leaves gaps, which are cells that nobody
  copies. A square block hides both.

  When a line races with itself, two threads have computed the same address. Mend the index; more
  synchronisation is not the answer. And test with sizes that differ in every dimension.

format: 1
title: The matrix, as it was first written
form: kernel
driver: ../../barriers/load-then-scale/driver.cu
fails_with: [shared-race, global-race]
cause: [missing-barrier, same-element]
cases:
  - {name: 3x3 in a 4x4 block, dim: 3, width: 4, height: 4, counting: 1}
  - {name: 3x3 in a 3x3 block, dim: 3, width: 3, height: 3}
  - {name: 3x3 in a 5x5 block, dim: 3, width: 5, height: 5}
  - {name: 5x5 in a 5x5 block, dim: 5, width: 5, height: 5}
  - {name: 5x5 in a 6x6 block, dim: 5, width: 6, height: 6}
  - {name: 5x5 in a 7x7 block, dim: 5, width: 7, height: 7}
  - {name: 5x5 in an 8x8 block, dim: 5, width: 8, height: 8}
  - {name: 5x5 in a 12x12 block, dim: 5, width: 12, height: 12}
  - {name: 5x5 in a 16x16 block, dim: 5, width: 16, height: 16}
  - {name: 6x6 in a 6x6 block, dim: 6, width: 6, height: 6}
  - {name: 6x6 in a 7x7 block, dim: 6, width: 7, height: 7}
  - {name: 6x6 in an 8x8 block, dim: 6, width: 8, height: 8}
  - {name: 6x6 in a 9x9 block, dim: 6, width: 9, height: 9}
  - {name: 6x6 in a 10x10 block, dim: 6, width: 10, height: 10}
  - {name: 6x6 in a 16x16 block, dim: 6, width: 16, height: 16}
  - {name: 5x5 in an 8x6 block, dim: 5, width: 8, height: 6}
  - {name: 6x6 in a 6x11 block, dim: 6, width: 6, height: 11}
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
  This is the kernel as its author first had it. They tried fifteen sizes, from a 3x3 matrix in a 3x3
  block to 6x6 in 16x16. Only three came out right.

  Make all fifteen pass, and two shapes that the author never tried. There is more than one bug.
hints:
  - |
    Work out what the three sizes that pass have in common. Then fix one thing at a time: a different
    failure means progress.
  - |
    For one cell, name the thread that loads it, the one that scales it and the one that copies it back.
    Does each of them exist, get past the guards, and wait for the one before?
  - |
    You have met all three bugs: data that passes between threads with no barrier, a guard for the wrong
    numbering, and a row length that is right only for square blocks.
debrief: |
  The three sizes that worked were those with exactly one thread per cell. There the two numberings
  agree, the guard admits every thread, and the block is square, so none of the three bugs shows.

  That is also why trying things did not help the author. A barrier alone leaves the last cells
  unscaled, so it seems to do nothing. Moving the call alone leaves a race. When a fix that you can
  justify does not remove the symptom, keep it, and look for the next bug.

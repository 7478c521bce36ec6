format: 1
title: A column that starts again
form: kernel
fails_with: [global-race]
cause: missing-fences
cases:
  - name: 7 rows of 45
    rows: 7
    cols: 45
    goals:
      - measure: block_handovers
        at_least: 4
        message: No block acquires what another has released. Each row must reach the next block that way.
      - measure: writing_threads
        at_least: 150
        message: Too few threads write a result. Keep one thread for each cell.
  - {name: 3 rows of 100, rows: 3, cols: 100}
  - {name: 12 rows of 5, rows: 12, cols: 5}
story: |
  "Each block adds the row above to its own, once that row is finished. It has run every night for
  months. Very rarely, one column misses everything above some row."
hints:
  - |
    Follow one cell from the thread that writes it to the thread that reads it in the next block. What
    orders each step on the way?
  - |
    The barriers order each block with its own thread 0. The step from one thread 0 to the next is
    missing: a relaxed operation promises nothing about other memory.
  - |
    Each of the two atomic calls takes a memory order. The store must be a release, and the load an
    acquire.
debrief: |
  The chain is now complete: a thread writes its cell, the barrier orders that before thread 0, thread 0
  releases, the next thread 0 acquires, and its barrier orders that before the readers. So the write
  *happens before* the read. Remove any link, and the race is back.

  Relaxed order is right for a value that stands alone, such as a counter that is read after the kernel.
  As soon as an atomic *says something about other memory*, it needs release and acquire. If you name no
  order, `cuda::atomic_ref` uses the strongest, which includes both.

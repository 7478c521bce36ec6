format: 1
title: The flag is up, the data is not
form: kernel
fails_with: [global-race]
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
        message: Most of the grid is idle. Keep one thread for each cell.
  - {name: 3 rows of 100, rows: 3, cols: 100}
  - {name: 12 rows of 5, rows: 12, cols: 5}
story: |
  "Each block waits until the row above is marked ready. The flags are proper atomics of device scope,
  and there is a barrier on both sides. I chose relaxed order because I read that it is the fastest.
  Very rarely, a column misses everything above some row."
hints:
  - |
    The flag does its job: the reader really does run later. The race is on `table`. What does a relaxed
    operation promise about other memory?
  - |
    The barriers connect each block with its own thread 0. The link that is missing is from one thread 0
    to the next, and it has two ends.
  - |
    Each of the two atomic calls takes a memory order. One has to publish what came before it, and the
    other has to hold back what comes after it.
debrief: |
  The chain now has no gap: a thread writes its cell, the barrier orders that before thread 0, thread 0
  releases, the next thread 0 acquires, and its barrier orders that before the readers. Take away any
  link, on either side, and the race is back.

  Relaxed order is right for a value that stands alone, such as a counter that is read after the kernel.
  As soon as an atomic *says something about other memory*, it needs release and acquire. If you name no
  order, `cuda::atomic_ref` uses the strongest, which includes both.

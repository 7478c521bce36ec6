format: 1
title: One launch, many rounds
form: kernel
fails_with: [global-race]
cases:
  - name: 300 cells in five blocks
    n: 300
    blocks: 5
    rounds: 3
    goals:
      - measure: writing_threads
        at_least: 150
        message: Most of the grid is idle. Keep one thread for each cell.
  - {name: 100 cells in three blocks, n: 100, blocks: 3, rounds: 4}
  - {name: 50 cells in one block, n: 50, blocks: 1, rounds: 2}
goals:
  - measure: busiest_thread_accesses
    at_most: 200
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "The ring outgrew one block, so I went to a cooperative launch. Grid barriers are slow, so I use one
  only where new values have to reach the other blocks. Errors creep in at every 64th cell, and spread
  from there."
hints:
  - |
    Which cell does the verdict name, and where does it lie in its block? Who reads it?
  - |
    Each round has two hand-overs: *the new values are ready*, and *the old values have been read*. The
    first and last cell of a block are read by a neighbouring block.
  - |
    A barrier must cover the threads on both sides of the hand-over. If two grid barriers a round seem
    too many, remember how a second buffer saves one.
debrief: |
  Waiting before an overwrite matters as much as waiting before a read, and it must reach just as far.
  The block barrier let one block store its new edge cell while the next block had yet to read the old
  one.

  With `spare` as a second buffer, one grid barrier a round is enough, which is what the author was
  after.

  The spare threads must stay in the loop. Unlike `__syncthreads()`, `grid.sync()` does wait for a block
  that has left, and for ever.

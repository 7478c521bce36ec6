format: 1
title: Errors at every 64th cell
form: kernel
fails_with: [global-race]
cause: block-barrier-only
cases:
  - name: 300 cells in five blocks
    n: 300
    blocks: 5
    rounds: 3
    goals:
      - measure: writing_threads
        at_least: 150
        message: Too few threads write a result. Keep one thread for each cell.
  - {name: 100 cells in three blocks, n: 100, blocks: 3, rounds: 4}
  - {name: 50 cells in one block, n: 50, blocks: 1, rounds: 2}
goals:
  - measure: busiest_thread_accesses
    at_most: 200
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "The ring became too long for one block, so I moved to a cooperative launch. Errors now appear at
  every 64th cell, and spread from there."
hints:
  - |
    Take cell 64. Which threads read it, which thread writes it, and in which blocks are they?
  - |
    Each round needs two guarantees: *the new values are ready*, and *the old values have been read*.
    The first and last cell of a block are read by a neighbouring block.
  - |
    A barrier must include both the reader and the writer. If two grid barriers a round seem too many,
    remember how a second buffer saves one.
debrief: |
  The wait before an overwrite matters as much as the wait before a read, and it must include the same
  threads. The block barrier let one block store its new edge cell while the next block had not read the
  old one yet.

  With `spare` as a second buffer, one grid barrier a round is enough.

  The threads without a cell must stay in the loop. Unlike `__syncthreads()`, `grid.sync()` does wait
  for a block that has exited, and so never returns.

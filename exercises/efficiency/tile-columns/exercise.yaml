format: 1
title: A transpose that waits for one bank
form: kernel
fails_with: [shared-race]
cause: missing-barrier
cases:
  - name: 64x64
    rows: 64
    cols: 64
    goals:
      - measure: global_sectors
        at_most: 1300
        message: The warps access too many sectors. Keep both the reads and the writes of global memory coalesced.
      - measure: bank_conflicts
        at_most: 256
        message: The lanes of a warp need different words from one bank of shared memory, so they take turns.
  - {name: 37x70, rows: 37, cols: 70}
story: |
  "I move each tile through shared memory, so that both my reads and my writes of global memory are
  coalesced. The result is wrong. The profiler also says that shared memory is my bottleneck."

  Make the result right. In the 64x64 case, access at most 1,300 sectors and have at most 256 bank conflicts.
hints:
  - |
    Which warp writes the elements that a warp reads in the second loop? After you have fixed that, look at
    the picture of the banks.
  - |
    There are 32 banks, and consecutive 4-byte words lie in consecutive banks. A row of the tile is 32 words
    long. In which bank does each element of a column lie?
  - |
    You need a block barrier, and a layout in which the elements of a column lie in different banks. The
    rows of the array do not have to be exactly as long as the rows of the tile.
debrief: |
  A warp writes rows of the tile and reads columns, so it reads what all the other warps wrote. That needs
  `__syncthreads()` between the two loops.

  With rows of 32 words, a whole column lies in one bank, and reading it takes 32 passes. With one unused word
  at the end of each row, every row starts one bank further on, and a column covers all 32 banks. Storing
  element `[y][x]` at `[y][x ^ y]`, which is called a *swizzle*, does the same with no unused memory.

  Without the tile there is no race and no bank conflict, but then the writes are not coalesced. Filling the
  tile by columns only moves the conflicts from the reads to the writes.

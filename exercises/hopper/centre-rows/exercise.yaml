format: 1
title: One row in four blocks
form: kernel
fails_with: [shared-race, use-after-free]
cause: [cluster-peer-not-started, missing-cluster-barrier, cluster-peer-exited]
min_compute_capability: 9.0
cases:
  - {name: one row, rows: 1}
  - name: three rows
    rows: 3
    goals:
      - measure: global_loads
        at_most: 500
        message: Values are loaded several times. Load each once, and let the blocks share their sums.
      - measure: writing_threads
        at_least: 384
        message: Too few threads write a result. Keep a thread for each value.
story: |
  "Our rows became too long for one block, so each row now has a cluster, whose blocks read each other's
  sums directly. The four parts of a row are sometimes shifted by different amounts. And about once a day
  the kernel ends with an error."
hints:
  - |
    Block 0 reads the `part_sum` of block 3. What is the earliest point that block 3 can have reached by
    then, and what is the latest?
  - |
    `__syncthreads()` waits only for its own block, so the other block may not have stored its sum, or even
    started. It may also have finished, and a block's shared memory ends with the block.
  - |
    The cluster has a barrier of its own. All blocks must meet between storing and reading, and no block may
    exit before the others have read its sum.
debrief: |
  There were two bugs. The barrier between writing and reading must include both sides, so it has to be
  `cluster.sync()`. And a block that exits gives up its shared memory, while a slower block may still be
  reading it. The last barrier orders no data: it only keeps every block alive.

  You can also send each sum to the other blocks, so that all reads are local. Then the extra barrier moves
  to the start, because a block must have started before others may write into its memory.

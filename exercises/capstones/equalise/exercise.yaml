format: 1
title: Histogram equalisation
form: kernel
fails_with: [shared-race, global-race, divergent-barrier]
cause: [missing-barrier, update-not-atomic, barrier-in-divergent-code]
cases:
  - name: 3000 pixels in five blocks
    n: 3000
    blocks: 5
    darkest: 0
    lightest: 255
    goals:
      - measure: busiest_block_accesses
        at_most: 5000
        message: One block does far more than its share. Keep the work spread over the blocks.
      - measure: block_handovers
        at_least: 1
        message: No block acquires what another has released. The totals must reach the last block that way, even if they are atomic.
  - {name: a dull image in three blocks, n: 777, blocks: 3, darkest: 90, lightest: 140}
  - {name: 50 pixels in one block, n: 50, blocks: 1, darkest: 0, lightest: 255}
goals:
  - measure: busiest_thread_accesses
    at_most: 400
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 40
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
  - measure: global_atomics
    at_most: 1000
    message: Too many updates go to global memory. Count in shared memory, and add each bin once for each block.
story: |
  "This kernel came with the camera, and its author has left. It makes a table that evens out the
  contrast. The picture flickers. On the new GPUs it sometimes freezes."

  There are six bugs. You have met every one of them.
hints:
  - |
    Take the memory in the order it is used: `bins` while counting, `totals`, then `bins` again in the
    running sum. For each, list who writes and who reads, and what lies between.
  - |
    Thread 0's fence and ticket cover the whole block only if the whole block has finished adding by
    then. The last block reads the other blocks' totals, so it needs an acquire fence after it takes its
    ticket.
  - |
    Look back at `block-broadcast`, `lost-update`, `ready-flag`, `last-block`, `barrier-in-branch` and
    `in-place-scan`. Each of their bugs is here too.
debrief: |
  The six, in order:

  1. Threads counted into the bins before all bins were cleared.
  2. Blocks added to `totals` with a plain `+=`.
  3. Thread 0 took the ticket without waiting for its block's additions.
  4. The last block did not acquire before it read the totals.
  5. Half of the block skipped the barriers of the running sum.
  6. The running sum read and wrote the same bins with no barrier between.

  The third is the one that code review most often misses. A fence releases what happens before it in
  *its own thread*, so the other threads' work needs a barrier first.

  You will also see every thread call `__threadfence()`, then a barrier, and then a bare atomic in
  thread 0, with the same in reverse for the readers. PTX promises that this works, although C++ does
  not.

format: 1
title: Histogram equalisation
form: kernel
fails_with: [shared-race, global-race, divergent-barrier]
cases:
  - name: 3000 pixels in five blocks
    n: 3000
    blocks: 5
    darkest: 0
    lightest: 255
    goals:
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
    message: With this many barriers the threads take turns instead of working together.
  - measure: global_atomics
    at_most: 1000
    message: Every pixel goes to global memory. Count in shared memory, and add each bin once for each block.
story: |
  "This kernel came with the camera, and its author has left. It counts grey levels, adds up the counts
  of all blocks, and turns them into a table that evens out the contrast. The picture flickers. On the
  new cards it sometimes freezes."

  There are six faults. You have met every one of them.
hints:
  - |
    Take the memory in the order it is used: `bins` while counting, `totals`, then `bins` again in the
    running sum. For each, list who writes and who reads, and what lies between.
  - |
    Thread 0's fence and ticket speak for the whole block only if the whole block has finished adding by
    then. And the last block is a reader, with a reader's duty.
  - |
    Look back at `block-broadcast`, `lost-update`, `ready-flag`, `last-block`, `barrier-in-branch` and
    `in-place-scan`. Each has its twin here.
debrief: |
  The six, in order:

  1. The bins were counted into before they were all cleared.
  2. Blocks added to `totals` with a plain `+=`.
  3. Thread 0 took the ticket without waiting for its block's additions.
  4. The last block did not acquire before it read the totals.
  5. Half of the block skipped the barriers of the running sum.
  6. The running sum read and wrote the same bins in one phase.

  The third is the one that survives code review. A fence publishes what is ordered before *its own
  thread*, so the other threads' work needs a barrier to get there first.

  You will often see every thread fence, then a barrier, and then a bare atomic in thread 0. That works
  on today's GPUs, but CUDA C++ pairs a fence only with an atomic of the same thread.

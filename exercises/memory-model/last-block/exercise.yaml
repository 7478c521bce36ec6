format: 1
title: The last block adds up
form: kernel
fails_with: [global-race]
cases:
  - name: 1000 values
    n: 1000
    goals:
      - measure: block_handovers
        at_least: 1
        message: No block acquires what another has released. The partial sums must reach the last block that way, even if they are atomic.
  - {name: 65 values, n: 65}
  - {name: 9 values, n: 9}
goals:
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Each block stores its sum and then takes a ticket. Whoever gets the last ticket knows that all the
  others have stored theirs, so nobody has to wait. It passed a million test runs. In production, about
  once a week, the total is short by exactly one block."
hints:
  - |
    The race is on `partial`, not on the ticket. The store does come before the ticket in the source.
    What makes it so for a thread in another block?
  - |
    `atomicAdd` is relaxed. The ticket may become visible before the sum does, and the last block may
    load a sum before it has its ticket. Those are two separate gaps.
  - |
    The ticket is a flag, and each block is both its writer and its reader. Compare this with the
    lesson's picture: what stands before raising the flag, and what after seeing it? Mind which thread
    does each, and on which side of the barrier.
debrief: |
  The ticket said who was last, and nothing about any other memory. A fence before it releases the
  block's sum. A fence after it acquires the sums of all who came earlier, and the barrier passes that
  on to the rest of the block.

  A well-known sample has only the first fence, and reads the sums through `volatile`. It works on
  today's hardware, but the memory model does not promise it: both sides need their half. Nor does CUDA
  C++ promise anything for a fence in each reader *after* the barrier, since they never saw the ticket.

  One `fetch_add` with `memory_order_acq_rel` says the same in a single call.

format: 1
title: Short by exactly one block
form: kernel
fails_with: [global-race]
cause: missing-fences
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
  "This adds up an array in a single launch, and no block has to wait for another. It passed a million
  test runs. In production, about once a week, the total is short by exactly the sum of one block."
hints:
  - |
    Follow one block's sum from the register where it is made to the thread that adds it to the total.
    What guarantees each step?
  - |
    `atomicAdd` is relaxed. A block's ticket may become visible before its sum does, and the last block
    may load a sum before it has its ticket. Those are two separate problems.
  - |
    The ticket is a flag, and each block both raises it and reads it. Compare this with the lesson's
    picture: what stands before raising the flag, and what after seeing it?
debrief: |
  The ticket said which block was last, and nothing about any other memory. A fence before it releases
  the block's sum. A fence after it acquires the sums of all earlier blocks, and the barrier passes that
  on to the rest of the block.

  A well-known sample has only the first fence, and reads the sums through `volatile`. It works on
  today's hardware, but the memory model does not promise it. Making the sums atomic is not enough
  either: without both fences, a relaxed load may return an old value.

  A `__threadfence()` in each reader *after* the barrier also works, because PTX promises it, although
  C++ does not. One `fetch_add` with `memory_order_acq_rel` does both jobs in a single call.

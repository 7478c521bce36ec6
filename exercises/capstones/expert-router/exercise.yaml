format: 1
title: The expert router
form: kernel
fails_with: [shared-race, global-race]
cause: [overwritten-too-soon, missing-acquire, same-element]
cases:
  - name: 200 tokens in three blocks
    tokens: 200
    blocks: 3
    capacity: 32
    goals:
      - measure: reading_threads
        at_least: 150
        message: Too few threads read the input. Keep the work spread over the threads.
      - measure: block_handovers
        at_least: 1
        message: No block acquires what another has released. The loads must reach the last block that way, even if they are atomic.
  - {name: 150 tokens in one block, tokens: 150, blocks: 1, capacity: 40}
  - {name: 20 tokens in two blocks, tokens: 20, blocks: 2, capacity: 8}
goals:
  - measure: global_atomics
    at_most: 60
    message: Too many updates go to global memory. Reserve slots once for each block, batch and expert.
  - measure: busiest_thread_accesses
    at_most: 120
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "This kernel sends each token to one of eight experts. Two people have tuned it, and both have left.
  Some tokens reach no expert and some slots are used twice. The summary for the dashboard does not
  always match the queues."

  Nobody knows how many bugs there are.
hints:
  - |
    List everything that more than one thread touches: the two arrays of `Batch`, `loads`, the queues
    and the summary. For each, write down its accesses in order, over two batches.
  - |
    Look at what separates the end of one batch from the start of the next, at how the slots are
    reserved, and at what the last block knows when it reads `loads`.
  - |
    When no race is left, check the results too. What should happen when only a part of a block's range
    fits in the queue?
debrief: |
  There were three bugs, and one of them had two effects.

  1. `reserve` read a load and added to it in two steps, so two blocks could get the same range of
     slots.
  2. `enqueue` tested whether the block's whole range fitted, and so dropped tokens that had a slot.
     That test also read `count` while the next batch was clearing it.
  3. Each block took its ticket with a release, but the last block did not acquire.

  A barrier after `enqueue` removes the race on `count` and leaves the tokens dropped. A checker finds
  unordered accesses for you. Whether the ordered program does the right thing is still your question.

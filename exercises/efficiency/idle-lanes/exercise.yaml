format: 1
title: A reduction that keeps every warp half idle
form: kernel
fails_with: [shared-race]
cause: missing-barrier
cases:
  - name: 4 full blocks
    n: 1024
    goals:
      - measure: divergent_branches
        at_most: 100
        message: Warps split at branches too often, and some lanes are idle each time. Keep the threads that work together.
      - measure: bank_conflicts
        at_most: 64
        message: Too often, lanes of a warp need different words from one bank. Let neighbouring lanes access neighbouring words.
  - {name: 300 values, n: 300}
goals:
  - measure: busiest_thread_accesses
    at_most: 64
    message: One thread does far more than its share. Keep the additions spread over the threads.
story: |
  "My sums are wrong. I also noticed that every warp stays busy for the first five steps, although only a few
  of its lanes have anything to add."

  Make the sums right. With 4 full blocks, split a warp at a branch at most 100 times, and have at most
  64 bank conflicts. Keep the additions spread: no thread may access memory more than 64 times.
hints:
  - |
    Thread 0 reads `part[32]` in the sixth step. Which thread writes that element, and in which steps? After
    you have fixed that, look at which lanes take the `if`.
  - |
    A branch diverges only if the lanes of one warp disagree. If the threads that work are the first ones of
    the block, most warps either work with all their lanes or skip the step.
  - |
    Put a barrier after each step. Let the first half of the live threads work, and let each add an element
    from the second half to its own, so that neighbouring lanes access neighbouring words.
debrief: |
  Each step reads what other threads wrote in the step before, so a barrier must separate the steps. It belongs
  outside the `if`, where every thread reaches it.

  `t % (2 * step) == 0` picks some lanes from every warp, so all eight warps diverge in each of the first five
  steps. Giving the same pairs to the first threads, with the index `2 * step * t`, removes most of the
  divergence. But the lanes are then 2, 4, 8 or more words apart, which causes bank conflicts.

  Adding the upper half to the lower half has neither cost. Only the first warp diverges, in the last five
  steps. This works because the order of the additions does not change an integer sum.

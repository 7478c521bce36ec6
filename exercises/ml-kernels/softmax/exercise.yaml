format: 1
title: Write a softmax
task: write
form: kernel
fails_with: [wrong-result]
tolerance: {absolute: 1e-6, relative: 1e-3}
cases:
  - name: two rows of 300
    rows: 2
    width: 300
    centre: 0
    goals:
      - measure: writing_threads
        at_least: 200
        message: Too few threads write a result. Keep the work spread over the threads.
  - {name: large logits, rows: 2, width: 70, centre: 500}
  - {name: very negative logits, rows: 3, width: 5, centre: -500}
  - {name: one logit far above the rest of its row, rows: 5, width: 160, centre: -496, peak: 500}
goals:
  - measure: busiest_thread_accesses
    at_most: 70
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 6
    message: The block passes more than six barriers. Combine values within each warp first.
story: |
  Write `softmax`, which turns each row of scores (*logits*) into probabilities: `exp(x)` divided by the
  row's sum of `exp(x)`.

  Logits can be as large as 500 or as small as -500, where `expf` alone gives infinity or 0. One row can
  hold both.

  You may use six block barriers. Spread the reductions over the threads too: no thread may access shared
  or global memory more than 70 times. The rows here have at most 300 logits.
hints:
  - |
    Subtracting one number from all logits of a row does not change the result. Which number keeps every
    `expf` at or below 1?
  - |
    You need two reductions over the block, a maximum and then a sum, and every thread needs both
    results.
  - |
    Reduce within each warp by shuffles, and pass the four results through shared memory. If both
    reductions use the same shared array, all threads must have read the first result before anyone
    stores the second.
debrief: |
  Subtracting the row's maximum makes the largest term exactly 1, so the sum can neither overflow nor
  become 0.

  Two reductions in a row are where real softmax kernels go wrong: the second overwrites shared memory
  that a slow warp still reads for the first. Use two arrays, or one more barrier. Idle threads must
  join each reduction with its identity: `-INFINITY` for the maximum, and 0 for the sum.

format: 1
title: Gradients that change from run to run
form: kernel
fails_with: [shared-race]
cause: [update-not-atomic, missing-barrier]
tolerance: {absolute: 2e-3, relative: 2e-3}
cases:
  - name: 21 tokens of 48 in two blocks
    rows: 21
    width: 48
    blocks: 2
    goals:
      - measure: global_atomics
        at_most: 400
        message: Too many updates go to global memory. Add up each block's part first.
      - measure: reading_threads
        at_least: 192
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: three tokens of 20, rows: 3, width: 20, blocks: 1}
goals:
  - measure: busiest_thread_accesses
    at_most: 400
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "This is the backward pass of our layer norm. `d_in` matches the reference exactly. `d_gain` and
  `d_bias` are close, but often too small, and different in every run. We blamed floating-point rounding
  until the model stopped learning."
hints:
  - |
    The three outputs are made in different ways. For one column, follow `d_gain` back: which threads
    contribute to it, and when?
  - |
    Lanes of one warp have different columns, but the four warps all have the same columns. And the
    warps do not finish their tokens at the same time.
  - |
    Two things are needed: the warps' additions to one column must not overwrite each other, and all of
    them must be finished before the block's sums are read.
debrief: |
  There were two bugs. Four warps added to the same shared sums with a plain `+=`, so updates were lost.
  And a warp that had finished its tokens read the sums while others were still adding.

  `d_in` was right because each of its elements has one writer. In a backward pass, look first at the
  gradients of whatever the forward pass *shared*: a value that many threads read becomes a value that
  many threads add to.

  Atomic additions of floats come in any order, so the last bits still vary between runs. A row of sums
  for each warp, added in a fixed order, avoids that within a block.

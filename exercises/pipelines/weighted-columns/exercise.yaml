format: 1
title: The last rows are wrong
form: kernel
fails_with: [shared-race]
cause: async-copy-wait-count
min_compute_capability: 8.0
cases:
  - name: seven rows
    rows: 7
    goals:
      - measure: overlapped_async_copies
        at_least: 32
        message: Too few copies are in flight while the block works. Keep later rows loading during the work on this one.
      - measure: shared_loads
        at_least: 32
        message: Too little of what the copies bring is read. Compute from the copy in shared memory.
  - {name: two rows, rows: 2}
  - {name: one row, rows: 1}
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "With three stages the loads are hidden completely. The sums are nearly right. When I set the last two
  rows of the input to different values, the error changes, so I think that it comes from there. With
  one or two rows it is far off."
hints:
  - |
    For an input of four rows, write down in each round how many groups have been committed, and how
    many the wait allows to be unfinished.
  - |
    `__pipeline_wait_prior(2)` means "all but the newest two groups". That covers this round's row only
    if two groups have been committed after it. Near the end, and in a short input, they have not.
  - |
    A group may be empty. If every step commits one, whether or not it has a row to copy, the count is
    the same in every round. There are two places that commit.
debrief: |
  The wait counts groups, not rows. Once there were no more rows to start, no more groups were
  committed, so the last two rows were always among "the newest two", and nothing waited for them.

  Committing an empty group keeps the distance fixed, and is what production kernels do. The loop that
  fills the pipeline needs the same care, for inputs shorter than the pipeline.

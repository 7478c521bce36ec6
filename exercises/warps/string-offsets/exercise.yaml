format: 1
title: Write a scan
task: write
form: kernel
fails_with: [wrong-result]
cases:
  - name: 300 strings
    n: 300
    goals:
      - measure: reading_threads
        at_least: 64
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: 128 strings, n: 128}
  - {name: five strings, n: 5}
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 9
    message: The block passes more than nine barriers. Scan within each warp first, which needs none.
story: |
  Write `offsets_of`. Strings of given lengths are to be stored one after another, and each needs to
  know where it starts. This is an *exclusive scan*: each output is the sum of all inputs before it.

  There can be more strings than threads. You may use nine block barriers in all.
hints:
  - |
    Start with 32 values in one warp. After adding the value from 1 lane below, then from 2 lanes below,
    then 4, 8 and 16, what does each lane hold?
  - |
    `__shfl_up_sync` does those steps. The last lane then holds its warp's total. Each thread must also
    add the totals of the warps before its own, which pass through shared memory.
  - |
    Take 128 strings in each round, and carry the running total into the next round. All threads must
    make the same number of rounds. The shared totals are written again in each round, so they need a
    barrier on both sides.
debrief: |
  A scan has the same levels as a reduction, but every thread gets a result. Subtracting a thread's own
  length turns the inclusive sum into the exclusive one.

  Scans turn "how much does each thread produce?" into "where does each thread write?". Filters, radix
  sorts and sparse matrices are all built on them.

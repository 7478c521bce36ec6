format: 1
title: Right in a fresh process
form: program
fails_with: [uninitialized-read]
cause: shared-not-initialized
cases:
  - {name: 70 entries, n: 70}
  - {name: two entries, n: 2}
goals:
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: words_read_by_host
    at_most: 100
    message: The host reads data that the kernels should process. Keep that work on the GPU.
  - measure: unfreed_allocations
    at_most: 0
    message: Some GPU memory is never freed. Each call must free what it allocates.
  - measure: busiest_thread_accesses
    at_most: 300
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "The unit test calls this once, and passes. Called three times with the same input, it gives 10, 20
  and 30. Here is the first of initcheck's three reports, which all name the same line."

  ```console
  $ compute-sanitizer --tool initcheck ./sparse-dot
  ========= Uninitialized __global__ memory read of size 4 bytes
  =========     at add_products(const Entry *, const int *, int *)+0xa0 in sparse-dot.cu:18
  =========     by thread (1,0,0) in block (0,0,0)
  ...
  call 1: 10 (should be 10)
  call 2: 20 (should be 10)
  call 3: 30 (should be 10)
  ========= ERROR SUMMARY: 3 errors
  ```
hints:
  - |
    The line in the report reads more than one variable. Which of them is in global memory, and which of
    its elements has some kernel written?
  - |
    Each result is the one before plus 10. Which variable could keep a value from one launch to the next?
    The report says `__global__`, because that is the only memory that this initcheck looks at.
  - |
    Two things must start at zero: the dense vector, and the sum. The host can clear the first. The block
    must clear the second, and no thread may add before that is done.
debrief: |
  Memory from `cudaMalloc` is not cleared, and initcheck reported that. It did no harm in this run, since
  the memory happened to hold zeros. The growing results came from `total`: shared memory still held the
  sum of the launch before. This is the program with only the `cudaMemset` added:

  ```console
  $ compute-sanitizer --tool initcheck ./sparse-dot-cleared
  call 1: 10 (should be 10)
  call 2: 10 (should be 10)
  call 3: 10 (should be 10)
  ========= ERROR SUMMARY: 0 errors
  ```

  The report is clean and the results are right, but the second bug is still there. What shared memory
  holds at first depends on what ran on that SM before, so any change can hide the bug or bring it back.

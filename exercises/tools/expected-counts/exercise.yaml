format: 1
title: The report names the wrong function
form: program
fails_with: [out-of-bounds]
cause: index-out-of-range
cases:
  - {name: 4 rows and 5 columns, rows: 4, cols: 5}
  - {name: 5 rows and 4 columns, rows: 5, cols: 4}
  - {name: 3 rows and 40 columns, rows: 3, cols: 40}
  - {name: 6 rows and 6 columns, rows: 6, cols: 6}
  - name: 1 row and 1024 columns
    rows: 1
    cols: 1024
    goals:
      - measure: busiest_thread_accesses
        at_most: 2100
        message: One thread does far more than its share. Keep the work spread over the threads.
  - name: 1024 rows and 1 column
    rows: 1024
    cols: 1
    goals:
      - measure: busiest_thread_accesses
        at_most: 2100
        message: One thread does far more than its share. Keep the work spread over the threads.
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
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "This worked for square tables. For 4 rows and 5 columns, memcheck blames `add_columns`. I have read
  that kernel ten times, and I cannot find a mistake in it."

  ```console
  $ compute-sanitizer ./expected-counts 4 5
  ========= Invalid __global__ write of size 4 bytes
  =========     at add_columns(const int *, int, int *)+0x7a0 in expected-counts.cu:14
  =========     by thread (3,0,0) in block (0,0,0)
  =========     Access to 0x7f92a2800420 is out of bounds
  =========     and is 1 bytes after the nearest allocation at 0x7f92a2800400 of size 32 bytes
  ...
  ========= ERROR SUMMARY: 6 errors
  ```

  "For 5 rows and 4 columns it finds nothing, but the result is wrong."

  ```console
  $ compute-sanitizer ./expected-counts 5 4
  4 of 20 cells are wrong
  ========= ERROR SUMMARY: 0 errors
  ```
hints:
  - |
    The report has two addresses and a size. Which `int` of the allocation did thread 3 write? So where
    does `column_sums` start, and how many ints does the allocation have?
  - |
    The line in a report is where the access happens. The mistake can be where the pointer or the size
    was computed. Draw the workspace for both tables, with the two arrays in it.
  - |
    `row_sums` has one int for each row, and `column_sums` has one for each column. That decides both the
    size of the workspace and the place where the second array starts.
debrief: |
  The kernel was right, and the host gave it a bad pointer. The report said so: thread 3 wrote at offset
  0x20, which is int 8, so the array began at int 5, in an allocation of only 8 ints. Of the six errors,
  two were bad writes. The other four were later calls that failed because of them.

  The second bug was invisible to memcheck, which knows only whole allocations. The column sums overwrote
  the last row sum, but every access was inside the workspace. The same happens with a framework that
  takes one large allocation and divides it into tensors. Turn its caching allocator off when you run
  memcheck.

format: 1
title: Pieces of the rows above and below
form: kernel
fails_with: [shared-race]
cause: missing-proxy-fence
min_compute_capability: 9.0
cases:
  - name: four rows
    height: 4
    goals:
      - measure: bulk_copies
        at_least: 4
        message: Too few rows leave by bulk copies. Keep one copy for each row.
  - {name: one row, height: 1}
  - name: more rows than fit in shared memory
    height: 200
    goals:
      - measure: busiest_thread_accesses
        at_most: 2000
        message: One thread does far more than its share. Keep the work spread over the threads.
goals:
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "I replaced the stores of this kernel with one bulk copy for each row. There is a barrier before the copy
  and another after it. Yet some rows hold pieces of the next row. Much more rarely, one holds a few values
  of the row before."
hints:
  - |
    The copy reads `row`. From which moment can it do so, and until when? Compare that with the stores of
    this round and of the next.
  - |
    A barrier orders threads, and the copy is not a thread. It reads through the async proxy, which needs a
    fence to see the threads' stores. And it goes on reading until the thread that started it waits.
  - |
    Put a proxy fence between the store and the first barrier. Thread 0 must wait until the copy has
    read its source, before the barrier that lets the others store again.
debrief: |
  There were two bugs, one at each end of the copy. Without the proxy fence, the copy could miss stores that
  the barrier had already made visible to every *thread*. Without the wait, the next round overwrote the row
  while the copy was still reading it.

  So the steps of a bulk store are: write, proxy fence, barrier, copy, commit, wait, barrier. The `_read`
  form of the wait is enough for reusing the source, and it ends sooner than the wait for the whole copy.
  `__threadfence()` is no proxy fence: it orders only ordinary accesses.

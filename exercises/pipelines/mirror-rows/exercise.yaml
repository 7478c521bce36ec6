format: 1
title: The faster load
form: kernel
fails_with: [shared-race]
cause: async-copy-in-flight
min_compute_capability: 8.0
cases:
  - name: three rows of 96
    rows: 3
    width: 96
    goals:
      - measure: overlapped_async_copies
        at_least: 24
        message: Too few copies are in flight while the block works. Keep the next row loading during the work on this one.
      - measure: shared_loads
        at_least: 24
        message: Too little of what the copies bring is read. Compute from the copy in shared memory.
  - {name: one row of 40, rows: 1, width: 40}
goals:
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "I changed the plain loads to `__pipeline_memcpy_async`, kept the barrier, and added the wait that the
  guide asks for. It is much faster. On large images, a few pixels come from two rows earlier."
hints:
  - |
    Take one element of `rows`. Who copies it, who reads it, and what tells the reader that the copy has
    finished?
  - |
    `__pipeline_wait_prior` waits only for the calling thread's own copies. A barrier does not wait for
    copies at all.
  - |
    It takes both, in the right order: each thread waits for its own copy, and a barrier then tells
    everyone that all have done so.
debrief: |
  The barrier came before the wait, so it only said that every copy had been *started*. After it, each
  thread waited for its own element and then read another thread's.

  Wait, then barrier, then read. The second barrier is still needed, because the next round starts a
  copy into the buffer that this round has just read.

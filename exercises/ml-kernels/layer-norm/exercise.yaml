format: 1
title: Layer norm with CUB
form: kernel
fails_with: [shared-race]
cause: overwritten-too-soon
tolerance: {absolute: 2e-3, relative: 2e-3}
cases:
  - name: three tokens of 200
    rows: 3
    width: 200
    goals:
      - measure: writing_threads
        at_least: 192
        message: Too few threads write a result. Keep the work spread over the threads.
  - {name: one token of 40, rows: 1, width: 40}
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "I replaced our own reduction with CUB's, so that I would never have to think about it again. The unit
  tests pass. In long training runs, a single token now and then gets a mean that is far too large, and
  the loss jumps."
hints:
  - |
    Your own shared variables are not the only shared memory in this kernel. What else is there, and how
    often is it used?
  - |
    Inside `Sum`, each warp stores its part in `storage`, and after a barrier thread 0 reads the parts.
    The other warps return at once and start the next call.
  - |
    CUB does not wait at the end of a call. Before its storage is used again you need a barrier, or the
    second call needs storage of its own.
debrief: |
  A fast warp stored its sum of squares in `storage` before thread 0 had read that warp's plain sum. The
  barrier inside a CUB collective protects that call only. Its documentation asks for a
  `__syncthreads()` before the storage is reused.

  Making a new `Reduce` object changes nothing, because the object is only a view of the storage.
  Remember also that `Sum` returns the total to thread 0 alone, which is why this kernel passes the
  results on through shared memory.

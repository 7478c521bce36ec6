format: 1
title: One warp loads, one warp adds
form: kernel
fails_with: [divergent-barrier]
cause: barrier-arrived-twice
cases:
  - {name: five tiles, tiles: 5}
  - {name: two tiles, tiles: 2}
  - {name: one tile, tiles: 1}
  - name: more tiles than fit in shared memory
    tiles: 400
    goals:
      - measure: busiest_thread_accesses
        at_most: 4000
        message: One thread does far more than its share. Keep the work spread over the threads.
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: shared_stores
    at_least: 32
    message: The tiles no longer pass from one warp to the other through shared memory.
story: |
  "One warp only loads and the other only computes, with two buffers between them. The adder never
  starts on a buffer before it is full. It was right until we made the computing slower. Now some tiles
  are counted twice and others not at all."
hints:
  - |
    Follow the loader alone. Where is the first place at which it has to wait for anything?
  - |
    `arrive` does not wait. The loader can fill buffer 0, then 1, and then 0 again while the adder still
    reads it. It also arrives at the same barrier twice in one phase.
  - |
    Add a second pair of barriers in the other direction: the adder arrives when it has read a buffer,
    and the loader waits before it fills that buffer again. Each arrival needs exactly one matching
    wait.
debrief: |
  A producer and a consumer need two signals for each buffer: *full* and *empty*. `__syncthreads()`
  gives both at once, because everyone waits. `bar.arrive` signals in one direction only.

  The first use of each buffer has no *empty* signal to wait for, and the last use needs to give none.
  The new wait also stops the loader from arriving at a *full* barrier twice before the adder has come,
  which PTX does not allow.

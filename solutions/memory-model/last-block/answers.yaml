format: 1
right:
  - name: acquire-release-ticket
    why: The ticket releases this block's sum and acquires the sums of the blocks before it.
    edits:
      - find: |
          // Returns, to thread 0, the sum of `value` over the block. All must call it.
        replace: |
          #include <cuda/atomic>

          // Returns, to thread 0, the sum of `value` over the block. All must call it.
      - find: |2
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
        replace: |2
                  last = cuda::atomic_ref<unsigned, cuda::thread_scope_device>(*finished)
                             .fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
  - name: only-the-last-acquires
    why: >-
      Every block releases before its ticket, and only the last block reads the sums, so only it must
      acquire.
    edits:
      - find: "        last = atomicAdd(finished, 1) == gridDim.x - 1;"
        replace: |2-
                  __threadfence();
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
      - find: "        last = atomicAdd(finished, 1) == gridDim.x - 1;"
        replace: |2-
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
                  if (last)
                      __threadfence();
  - name: acquire-after-the-barrier
    why: >-
      Each reader has a `__threadfence()` after the barrier, and thread 0 has one before its ticket. PTX
      promises that this orders the sums, although C++ does not.
    edits:
      - find: "        last = atomicAdd"
        replace: |2-
                  __threadfence();
                  last = atomicAdd
      - find: "if (last) {"
        replace: |-
          if (last) {
                  __threadfence();
wrong:
  - name: release-only
    why: >-
      The last block reads the other blocks' sums, so it needs an acquire fence after it takes its
      ticket.
    fails_with: [global-race]
    edits:
      - find: "        last = atomicAdd(finished, 1) == gridDim.x - 1;"
        replace: |2-
                  __threadfence();
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
  - name: acquire-only
    why: Each block needs a release fence between storing its sum and taking its ticket.
    fails_with: [global-race]
    edits:
      - find: "        last = atomicAdd(finished, 1) == gridDim.x - 1;"
        replace: |2-
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
                  __threadfence();
  - name: block-fences
    why: These fences order accesses only for threads of the same block, and the sums go to another block.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "__threadfence();"
        replace: "__threadfence_block();"
        all: true
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [global-race]
    edits:
      - find: "int *partial"
        replace: "volatile int *partial"
  - name: relaxed-atomics-throughout
    why: >-
      There is no data race, but with no fences the last block's load can return a value from before the
      sum was stored.
    fails_with: [wrong-result]
    edits:
      - find: "partial[blockIdx.x] = sum;"
        replace: "atomicExch(&partial[blockIdx.x], sum);"
      - find: "? partial[t]"
        replace: "? atomicAdd(&partial[t], 0)"
  - name: one-thread
    why: The result is right and there is no race, but one thread does all the work.
    fails_with: [goal-missed]
    edits:
      - find: "    __shared__ bool last;"
        through: "\n}"
        replace: |2-
              if (blockIdx.x > 0 || threadIdx.x > 0)
                  return;
              *total = 0;
              for (int i = 0; i < n; i++)
                  *total += values[i];
          }
  - name: fences-on-the-wrong-side
    why: >-
      One fence is before the store of the sum and the other after the loads, so neither stands between
      a sum and the ticket.
    from: relaxed-atomics-throughout
    fails_with: [wrong-result]
    edits:
      - find: "        atomicExch("
        replace: |2-
                  __threadfence();
                  atomicExch(
      - find: ", 0) : 0);"
        replace: |-
          , 0) : 0);
                  __threadfence();

format: 1
right:
  - name: acquire-release-ticket
    edits:
      - find: "// Returns, to thread 0, the sum of `value` over the block. All must call it."
        replace: |-
          #include <cuda/atomic>

          // Returns, to thread 0, the sum of `value` over the block. All must call it.
      - find: "atomicAdd(finished, 1)"
        replace: "cuda::atomic_ref<unsigned, cuda::thread_scope_device>(*finished).fetch_add(1, cuda::memory_order_acq_rel)"
  - name: only-the-last-acquires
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
wrong:
  - name: release-only
    why: The reader needs its half too.
    fails_with: [global-race]
    edits:
      - find: "        last = atomicAdd(finished, 1) == gridDim.x - 1;"
        replace: |2-
                  __threadfence();
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
  - name: acquire-only
    why: The writer needs its half too.
    fails_with: [global-race]
    edits:
      - find: "        last = atomicAdd(finished, 1) == gridDim.x - 1;"
        replace: |2-
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
                  __threadfence();
  - name: block-fences
    why: The other side is in another block.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "__threadfence();"
        replace: "__threadfence_block();"
        all: true
  - name: volatile
    why: volatile makes each access happen, but in no particular order.
    fails_with: [global-race]
    edits:
      - find: "int *partial"
        replace: "volatile int *partial"
  - name: relaxed-atomics-throughout
    why: There is no data race, but a sum can still arrive after its ticket.
    fails_with: [goal-missed]
    edits:
      - find: "partial[blockIdx.x] = sum;"
        replace: "atomicExch(&partial[blockIdx.x], sum);"
      - find: "? partial[t]"
        replace: "? atomicAdd(&partial[t], 0)"
  - name: one-thread
    why: Right and free of races, but no longer parallel.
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
  - name: acquire-after-the-barrier
    why: Only thread 0 saw the ticket, and its fence now comes too late to be passed on.
    fails_with: [global-race]
    edits:
      - find: "last = atomicAdd"
        replace: "__threadfence(); last = atomicAdd"
      - find: "if (last) {"
        replace: "if (last) { __threadfence();"

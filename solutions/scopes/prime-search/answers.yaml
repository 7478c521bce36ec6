format: 1
right:
  - name: device-scope-everywhere
    why: Device scope includes every block. It is wider than the shared counter needs, which is allowed.
    edits:
      - find: "thread_scope_block"
        replace: "thread_scope_device"
wrong:
  - name: stronger-order
    why: >-
      A stronger memory order does not widen the scope. Different blocks still update the counters with
      block-scope atomics.
    fails_with: [global-race]
    edits:
      - find: "memory_order_relaxed"
        replace: "memory_order_seq_cst"
      - find: "RELAXED"
        replace: "ORDER"
        all: true
  - name: only-the-batches
    why: "`total` is also updated by every block, and still has block scope."
    fails_with: [global-race]
    edits:
      - find: "Counter(*next).fetch_add(blockDim.x, RELAXED)"
        replace: "atomicAdd(next, blockDim.x)"
  - name: fixed-batches
    why: >-
      There is no race, but each block's batches are fixed in advance. A block with slow numbers cannot
      leave the rest of its work to the others.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "while (true) {"
        replace: "for (int batch = blockIdx.x;; batch += gridDim.x) {"
      - find: "GridCounter(*next).fetch_add(blockDim.x, RELAXED)"
        replace: "batch * blockDim.x"

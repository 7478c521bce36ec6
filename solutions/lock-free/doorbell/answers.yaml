format: 1
right:
  - name: fences
    why: >-
      `__threadfence()` is a sequentially consistent fence. One of the two fences comes first, and the
      load after the other sees the store before it.
    edits:
      - find: "    return Word"
        replace: |2-
              __threadfence();
              return Word
        all: true
wrong:
  - name: one-side-only
    why: >-
      The sender's load can still be answered before its own store is visible, so both loads can return
      0.
    fails_with: [wrong-result]
    edits:
      - find: "    return Word(*job)"
        replace: |2-
              __threadfence();
              return Word(*job)
  - name: always-ring
    why: No job is lost, but the sender now rings for every job, even when the worker is awake.
    fails_with: [wrong-result]
    edits:
      - find: "return Word(*asleep).load(cuda::memory_order_acquire);"
        replace: "return true;"
  - name: relaxed-updates
    why: >-
      `atomicExch` and `atomicAdd` are relaxed, so nothing orders a thread's store with its read of the
      other word. Both reads can still return 0.
    fails_with: [wrong-result]
    edits:
      - find: "    Word(*asleep).store"
        through: "acquire);"
        replace: |2-
              atomicExch(asleep, 1);
              return atomicAdd(job, 0);
      - find: "    Word(*job).store"
        through: "acquire);"
        replace: |2-
              atomicExch(job, 1);
              return atomicAdd(asleep, 0);

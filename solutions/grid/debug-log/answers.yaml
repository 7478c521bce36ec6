format: 1
right:
  - name: no-bound-to-speak-of
    why: With the largest possible bound the counter never wraps here, so each thread gets its own number.
    from: solution
    edits:
      - find: "atomicAdd(wanted, 1)"
        replace: "atomicInc(wanted, 0xffffffff)"
  - name: one-ticket-for-each-block
    why: >-
      Each block reserves its own range with one atomic, and each thread checks its own slot against the
      capacity.
    edits:
      - find: "    if (seen > 0) {"
        through: "\n    }"
        replace: |2-
              __shared__ unsigned entries, first;
              if (cell == 0)
                  entries = 0;
              __syncthreads();
              unsigned rank = seen > 0 ? atomicAdd(&entries, 1) : 0;
              __syncthreads();
              if (cell == 0)
                  first = atomicAdd(wanted, entries);
              __syncthreads();
              if (seen > 0 && first + rank < capacity)
                  log[first + rank] = make_int2(blockIdx.x * SIDE * SIDE + cell, seen);
wrong:
  - name: bound-one-higher
    why: The counter now also gives out `capacity` itself, which is one past the end of the log.
    fails_with: [out-of-bounds]
    edits:
      - find: "capacity - 1"
        replace: "capacity"
  - name: check-first
    why: A plain read of the counter races with the atomics.
    fails_with: [global-race]
    edits:
      - find: "if (seen > 0)"
        replace: "if (seen > 0 && *wanted < capacity)"
  - name: clamp
    why: All the late entries are written to the last slot, with no order between them.
    fails_with: [global-race]
    edits:
      - find: "atomicInc(wanted, capacity - 1)"
        replace: "min(atomicAdd(wanted, 1), capacity - 1)"
  - name: fence
    why: The counter still wraps, so two threads still get the same slot.
    fails_with: [global-race]
    edits:
      - find: "        unsigned slot = atomicInc(wanted, capacity - 1);"
        replace: |2-
                  unsigned slot = atomicInc(wanted, capacity - 1);
                  __threadfence();
  - name: one-thread
    why: The result is right, but thread 0 marks the whole table.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |2
              hit[cell] = pixel(image, patch.x + x, patch.y + y) > threshold;
        replace: |2
              for (int i = 0; cell == 0 && i < SIDE * SIDE; i++)
                  hit[i] =
                      pixel(image, patch.x + i % SIDE, patch.y + i / SIDE) > threshold;

format: 1
right:
  - name: shuffle
    edits:
      - find: "        slots[lane] = rows[row * 32 + lane];"
        through: "rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];"
        replace: |2-
                  int mine = rows[row * 32 + lane];
                  rows[row * 32 + lane] = __shfl_sync(0xffffffff, mine, (lane + 1) % 32) - mine;
wrong:
  - name: one-syncwarp
    why: The next row overwrites slots that are still being read.
    fails_with: [shared-race]
    edits:
      - find: "        slots[lane] = rows[row * 32 + lane];"
        replace: |2-
                  slots[lane] = rows[row * 32 + lane];
                  __syncwarp();
  - name: block-barriers
    why: The warps now wait for each other.
    fails_with: [goal-missed]
    edits:
      - find: "        slots[lane] = rows[row * 32 + lane];"
        through: "rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];"
        replace: |2-
                  slots[lane] = rows[row * 32 + lane];
                  __syncthreads();
                  rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];
                  __syncthreads();
  - name: vote-as-a-barrier
    why: A vote orders no memory.
    fails_with: [shared-race]
    edits:
      - find: "        slots[lane] = rows[row * 32 + lane];"
        through: "rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];"
        replace: |2-
                  slots[lane] = rows[row * 32 + lane];
                  __ballot_sync(0xffffffff, 1);
                  rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];
                  __ballot_sync(0xffffffff, 1);
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "        slots[lane] = rows[row * 32 + lane];"
        through: "rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];"
        replace: |2-
                  slots[lane] = rows[row * 32 + lane];
                  __threadfence_block();
                  rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];
                  __threadfence_block();
  - name: volatile
    why: volatile makes each access happen, but in no particular order.
    fails_with: [shared-race]
    edits:
      - find: "int *slots"
        replace: "volatile int *slots"
  - name: one-lane
    why: Lane 0 does the whole row.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "        rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];"
        replace: |2-
                  for (int i = 0; lane == 0 && i < 32; i++)
                      rows[row * 32 + i] = slots[(i + 1) % 32] - slots[i];

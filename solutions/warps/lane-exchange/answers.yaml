format: 1
right:
  - name: shuffle
    why: >-
      The shuffle waits for all 32 lanes and passes the reading between registers, so no memory is
      shared.
    edits:
      - find: |2
                  slots[lane] = rows[row * 32 + lane];
                  rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];
        replace: |2
                  int mine = rows[row * 32 + lane];
                  rows[row * 32 + lane] =
                      __shfl_sync(0xffffffff, mine, (lane + 1) % 32) - mine;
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
    why: The warps now wait for each other, although they share nothing.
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
    why: A vote makes the lanes meet, but it does not order their memory accesses.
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
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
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
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [shared-race]
    edits:
      - find: "int *slots"
        replace: "volatile int *slots"
  - name: one-lane
    why: The result is right, but lane 0 does the whole row.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "        rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];"
        replace: |2-
                  for (int i = 0; lane == 0 && i < 32; i++)
                      rows[row * 32 + i] = slots[(i + 1) % 32] - slots[i];
  - name: shuffle-with-the-active-mask
    why: "`__activemask()` names the lanes that happen to be together. The next lane need not be one of them."
    from: shuffle
    fails_with: [warp-mask]
    edits:
      - find: |2
                  rows[row * 32 + lane] =
                      __shfl_sync(0xffffffff, mine, (lane + 1) % 32) - mine;
        replace: |2
                  unsigned mask = __activemask();
                  rows[row * 32 + lane] = __shfl_sync(mask, mine, (lane + 1) % 32) - mine;
  - name: syncwarp-with-the-active-mask
    why: >-
      `__syncwarp(__activemask())` waits only for lanes that are already there, so it need not wait for
      the next lane.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: "__syncwarp()"
        replace: "__syncwarp(__activemask())"
        all: true
  - name: atomics-without-a-wait
    why: There is no data race, but a lane can still read the next slot before it has been filled.
    fails_with: [wrong-result]
    edits:
      - find: "        slots[lane] = rows"
        through: "- slots[lane];"
        replace: |2-
                  atomicExch(&slots[lane], rows[row * 32 + lane]);
                  rows[row * 32 + lane] =
                      atomicAdd(&slots[(lane + 1) % 32], 0) - atomicAdd(&slots[lane], 0);

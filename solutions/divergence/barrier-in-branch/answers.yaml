format: 1
right:
  - name: add-zero
    why: Every thread reaches both barriers in every step, and the reads of a step come before its writes.
    edits:
      - find: |2-
                  if (col + half < live) {
                      part[me] = plus(part[me], part[me + half]);
                      __syncthreads();
                  }
        replace: |2-
                  float2 other = col + half < live ? part[me + half] : make_float2(0, 0);
                  __syncthreads();
                  part[me] = plus(part[me], other);
                  __syncthreads();
wrong:
  - name: barrier-in-each-arm
    why: The two branches have different `__syncthreads()` calls, and all threads must reach the same one.
    fails_with: [divergent-barrier]
    edits:
      - find: |2-
                  if (col + half < live) {
                      part[me] = plus(part[me], part[me + half]);
                      __syncthreads();
                  }
        replace: |2-
                  if (col + half < live) {
                      part[me] = plus(part[me], part[me + half]);
                      __syncthreads();
                  } else {
                      __syncthreads();
                  }
  - name: no-barrier
    why: Nothing orders one step of the reduction before the next.
    fails_with: [shared-race]
    edits:
      - find: |2-
                  if (col + half < live) {
                      part[me] = plus(part[me], part[me + half]);
                      __syncthreads();
                  }
        replace: |2-
                  if (col + half < live)
                      part[me] = plus(part[me], part[me + half]);
  - name: drop-the-later-barrier
    why: Threads now read `mean` without waiting for thread 0 to write it.
    fails_with: [shared-race]
    edits:
      - find: |2
              }
              __syncthreads();
        replace: |2
              }
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "            __syncthreads();"
        replace: "            __threadfence_block();"
  - name: one-thread
    why: The result is right, but thread 0 sums every row.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int live"
        through: "\n    }"
        replace: |2-
              for (int i = 0; me == 0 && i < cols * blockDim.y; i++)
                  if (i % cols)
                      part[i - i % cols] = plus(part[i - i % cols], part[i]);

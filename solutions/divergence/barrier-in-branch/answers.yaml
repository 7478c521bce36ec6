format: 1
right:
  - name: add-zero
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
    why: Two calls are two barriers.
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
    why: The steps are unordered.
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
    why: The idle threads may then exit, but the mean is read too soon.
    fails_with: [shared-race]
    edits:
      - find: |2
              }
              __syncthreads();
        replace: |2
              }
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "            __syncthreads();"
        replace: "            __threadfence_block();"
  - name: one-thread
    why: Thread 0 sums every row.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int live"
        through: "\n    }"
        replace: |2-
              for (int i = 0; me == 0 && i < cols * blockDim.y; i++)
                  if (i % cols)
                      part[i - i % cols] = plus(part[i - i % cols], part[i]);

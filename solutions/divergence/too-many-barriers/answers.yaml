format: 1
right:
  - name: two-buffers
    why: >-
      Rounds use two copies of `level` in turn, so one barrier a round orders both the reads and the
      overwrites.
    edits:
      - find: "    __shared__ int level[256], peak[256];"
        through: "\n}"
        replace: |2-
              __shared__ int level[2][256];
              int t = threadIdx.x, mine = heat[t], peak = mine;
              for (int round = 0; round < rounds; round++) {
                  int *now = level[round % 2];
                  now[t] = mine;
                  __syncthreads();
                  mine = (now[(t + n - 1) % n] + 2 * mine + now[(t + 1) % n]) / 4;
                  peak = max(peak, mine);
              }
              heat[t] = mine;
              peaks[t] = peak;
          }
wrong:
  - name: none-before-the-write
    why: A cell is overwritten while its neighbours read it.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2-
                  __syncthreads();
                  level[t] = blended;
        replace: "        level[t] = blended;"
  - name: none-after-the-write
    why: The next round can read a neighbour's cell before the neighbour has written it.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2-
                  level[t] = blended;
                  __syncthreads();
        replace: "        level[t] = blended;"
  - name: three-a-round
    why: It is right, but over the budget. Two reads need no barrier between them.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "        int right"
        replace: |2-
                  __syncthreads();
                  int right
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "__syncthreads();"
        replace: "__threadfence_block();"
        all: true
  - name: syncwarp
    why: "`__syncwarp()` waits for one warp only, and the two threads can be in different warps."
    fails_with: [shared-race]
    edits:
      - find: "__syncthreads();"
        replace: "__syncwarp();"
        all: true
  - name: one-thread
    why: The result is right and there is no race, but one thread does all the work.
    fails_with: [goal-missed]
    edits:
      - find: "    __shared__ int level[256], peak[256];\n    int t = threadIdx.x;\n\n    level[t] = heat[t];\n    __syncthreads();\n    peak[t] = level[t];\n    __syncthreads();\n\n"
        replace: |2
              __shared__ int level[256];
              if (threadIdx.x > 0)
                  return;
              for (int i = 0; i < n; i++)
                  peaks[i] = heat[i];
      - find: |2
                  int left = level[(t + n - 1) % n];
                  __syncthreads();
                  int right = level[(t + 1) % n];
                  __syncthreads();
                  int blended = (left + 2 * level[t] + right) / 4;
                  __syncthreads();
                  level[t] = blended;
                  __syncthreads();
                  peak[t] = max(peak[t], level[t]);
                  __syncthreads();
        replace: |2
                  for (int i = 0; i < n; i++)
                      level[i] = heat[i];
                  for (int i = 0; i < n; i++) {
                      heat[i] =
                          (level[(i + n - 1) % n] + 2 * level[i] + level[(i + 1) % n]) /
                          4;
                      peaks[i] = max(peaks[i], heat[i]);
                  }
      - find: "\n    heat[t] = level[t];\n    __syncthreads();\n    peaks[t] = peak[t];\n"
        replace: ""

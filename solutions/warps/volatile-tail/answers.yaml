format: 1
right:
  - name: guard-and-syncwarp
    edits:
      - find: "    if (t < 32) {"
        through: "\n    }"
        replace: |2-
              for (int half = 32; t < 32 && half > 0; half /= 2) {
                  if (t < half)
                      part[t] += part[t + half];
                  __syncwarp();
              }
  - name: read-wait-write-wait
    edits:
      - find: "    if (t < 32) {"
        through: "\n    }"
        replace: |2-
              for (int half = 32; t < 32 && half > 0; half /= 2) {
                  int sum = part[t] + part[t + half];
                  __syncwarp();
                  part[t] = sum;
                  __syncwarp();
              }
  - name: shared-atomics
    edits:
      - find: "    if (t < 32) {"
        through: "\n    }"
        replace: |2-
              if (t > 0 && t < 64)
                  atomicAdd(&part[0], part[t]);
              __syncthreads();
wrong:
  - name: syncwarp-between-lines
    why: Each line also races with itself.
    fails_with: [shared-race]
    edits:
      - find: "tail[t] +="
        replace: "__syncwarp(); tail[t] +="
        all: true
  - name: block-barriers
    why: Nine barriers, where three will do.
    fails_with: [goal-missed]
    edits:
      - find: "half > 32"
        replace: "half > 0"
      - find: "if (t < 32) {"
        through: "\n    }"
        replace: ""
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "tail[t] +="
        replace: "__threadfence_block(); tail[t] +="
        all: true
  - name: one-thread
    why: Right and free of races, but no longer parallel.
    fails_with: [goal-missed]
    edits:
      - find: "    __shared__ int part[256];"
        through: "\n}"
        replace: |2-
              int first = blockIdx.x * 256, sum = 0;
              for (int i = first; threadIdx.x == 0 && i < min(first + 256, n); i++)
                  sum += values[i];
              if (threadIdx.x == 0)
                  sums[blockIdx.x] = sum;
          }

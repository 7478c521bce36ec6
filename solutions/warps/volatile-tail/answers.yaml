format: 1
right:
  - name: cooperative-groups
    edits:
      - find: "// Each block of 256"
        replace: |-
          #include <cooperative_groups.h>
          // Each block of 256
      - find: "    if (t < 32) {"
        through: "part[0];"
        replace: |2-
              auto warp = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
              if (t < 32) {
                  int sum = part[t] + part[t + 32];
                  for (int half = 16; half > 0; half /= 2)
                      sum += warp.shfl_xor(sum, half);
                  if (t == 0)
                      sums[blockIdx.x] = sum;
              }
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
  - name: one-lane-finishes
    why: Lane 0 adds the last 64 values alone.
    fails_with: [goal-missed]
    edits:
      - find: "    if (t < 32) {"
        through: "part[0];"
        replace: |2-
              int sum = 0;
              for (int k = 0; t == 0 && k < 64; k++)
                  sum += part[k];
              if (t == 0)
                  sums[blockIdx.x] = sum;

format: 1
right:
  - name: cooperative-groups
    why: The last warp adds in registers, and each shuffle waits for all of its lanes.
    edits:
      - find: |
          // Each block of 256 threads adds up its 256 values; those past n count as 0.
        replace: |
          #include <cooperative_groups.h>
          // Each block of 256 threads adds up its 256 values; those past n count as 0.
      - find: |2
              if (t < 32) {
        replace: |2
              auto warp = cooperative_groups::tiled_partition<32>(
                  cooperative_groups::this_thread_block());
              if (t < 32) {
      - find: |2
                  volatile int *tail = part;
                  tail[t] += tail[t + 32];
                  tail[t] += tail[t + 16];
                  tail[t] += tail[t + 8];
                  tail[t] += tail[t + 4];
                  tail[t] += tail[t + 2];
                  tail[t] += tail[t + 1];
        replace: |2
                  int sum = part[t] + part[t + 32];
                  for (int half = 16; half > 0; half /= 2)
                      sum += warp.shfl_xor(sum, half);
                  if (t == 0)
                      sums[blockIdx.x] = sum;
      - find: "\n    if (t == 0)\n        sums[blockIdx.x] = part[0];\n"
        replace: ""
  - name: guard-and-syncwarp
    why: >-
      Within a step only the lower half writes and only the upper half is read by others, and
      `__syncwarp()` separates the steps.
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
    why: One `__syncwarp()` separates the reads of a step from its writes, and another separates the steps.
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
    why: The additions to `part[0]` are atomic, and a barrier comes before thread 0 reads the sum.
    edits:
      - find: "    if (t < 32) {"
        through: "\n    }"
        replace: |2-
              if (t > 0 && t < 64)
                  atomicAdd(&part[0], part[t]);
              __syncthreads();
wrong:
  - name: syncwarp-between-lines
    why: Within one line, lane 16 still writes the element that lane 0 reads.
    fails_with: [shared-race]
    edits:
      - find: |2
                  tail[t] += tail[t + 32];
        replace: |2
                  __syncwarp();
                  tail[t] += tail[t + 32];
      - find: |2
                  tail[t] += tail[t + 16];
        replace: |2
                  __syncwarp();
                  tail[t] += tail[t + 16];
      - find: |2
                  tail[t] += tail[t + 8];
        replace: |2
                  __syncwarp();
                  tail[t] += tail[t + 8];
      - find: |2
                  tail[t] += tail[t + 4];
        replace: |2
                  __syncwarp();
                  tail[t] += tail[t + 4];
      - find: |2
                  tail[t] += tail[t + 2];
        replace: |2
                  __syncwarp();
                  tail[t] += tail[t + 2];
      - find: |2
                  tail[t] += tail[t + 1];
        replace: |2
                  __syncwarp();
                  tail[t] += tail[t + 1];
  - name: block-barriers
    why: It is right, but the block passes nine barriers, and the limit is five.
    fails_with: [goal-missed]
    edits:
      - find: |2
              for (int half = 128; half > 32; half /= 2) {
        replace: |2
              for (int half = 128; half > 0; half /= 2) {
      - find: "    if (t < 32) {\n        volatile int *tail = part;\n        tail[t] += tail[t + 32];\n        tail[t] += tail[t + 16];\n        tail[t] += tail[t + 8];\n        tail[t] += tail[t + 4];\n        tail[t] += tail[t + 2];\n        tail[t] += tail[t + 1];\n    }\n\n"
        replace: ""
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: |2
                  tail[t] += tail[t + 32];
        replace: |2
                  __threadfence_block();
                  tail[t] += tail[t + 32];
      - find: |2
                  tail[t] += tail[t + 16];
        replace: |2
                  __threadfence_block();
                  tail[t] += tail[t + 16];
      - find: |2
                  tail[t] += tail[t + 8];
        replace: |2
                  __threadfence_block();
                  tail[t] += tail[t + 8];
      - find: |2
                  tail[t] += tail[t + 4];
        replace: |2
                  __threadfence_block();
                  tail[t] += tail[t + 4];
      - find: |2
                  tail[t] += tail[t + 2];
        replace: |2
                  __threadfence_block();
                  tail[t] += tail[t + 2];
      - find: |2
                  tail[t] += tail[t + 1];
        replace: |2
                  __threadfence_block();
                  tail[t] += tail[t + 1];
  - name: one-thread
    why: The result is right and there is no race, but one thread does all the work.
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
    why: The result is right, but lane 0 adds the last 64 values alone.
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

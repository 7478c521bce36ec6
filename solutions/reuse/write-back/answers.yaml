format: 1
right:
  - name: second-barrier
    why: All reads of a step now happen before all of its writes.
    edits:
      - find: "        part[me] = sum;"
        replace: |2-
                  __syncthreads();
                  part[me] = sum;
  - name: second-buffer
    why: Each step reads one buffer and writes the other, and a barrier comes before they swap.
    edits:
      - find: "    for (int live"
        replace: |2-
              float2 *from = part, *to = part + cols * blockDim.y;
              for (int live
      - find: "        float2 sum = part[me];"
        through: "part[me] = sum;"
        replace: |2-
                  to[me] = col + half < live ? plus(from[me], from[me + half]) : from[me];
                  float2 *filled = to;
                  to = from;
                  from = filled;
      - find: "result[row] = part[me];"
        replace: "result[row] = from[me];"
wrong:
  - name: guard-too-wide
    why: Threads in the upper half still pass the guard, and store to the elements that their partners read.
    fails_with: [shared-race]
    edits:
      - find: "        part[me] = sum;"
        replace: |2-
                  if (col < live)
                      part[me] = sum;
  - name: barrier-at-the-top
    why: The partner's read and the store are still between the same two barriers.
    fails_with: [shared-race]
    edits:
      - find: "        float2 sum = part[me];"
        replace: |2-
                  __syncthreads();
                  float2 sum = part[me];
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "        part[me] = sum;"
        replace: |2-
                  __threadfence_block();
                  part[me] = sum;
  - name: syncwarp
    why: "`__syncwarp()` waits for one warp only, and the two threads can be in different warps."
    fails_with: [shared-race]
    edits:
      - find: "        part[me] = sum;"
        replace: |2-
                  __syncwarp();
                  part[me] = sum;
  - name: one-thread
    why: The result is right and there is no race, but one thread does all the work.
    fails_with: [goal-missed]
    edits:
      - find: |2
              extern __shared__ float2 part[];
              int col = threadIdx.x, row = threadIdx.y, cols = blockDim.x;
              int me = row * cols + col;

              part[me] = times(matrix[me], vector[col]);
              __syncthreads();

              for (int live = cols; live > 1; live = (live + 1) / 2) {
                  int half = (live + 1) / 2;
                  float2 sum = part[me];
                  if (col + half < live)
                      sum = plus(sum, part[me + half]);
                  part[me] = sum;
                  __syncthreads();
              }

              if (col == 0)
                  result[row] = part[me];
        replace: |2
              if (threadIdx.x == 0 && threadIdx.y == 0)
                  for (int row = 0; row < blockDim.y; row++) {
                      float2 sum = make_float2(0, 0);
                      for (int col = 0; col < blockDim.x; col++)
                          sum = plus(sum,
                                     times(matrix[row * blockDim.x + col], vector[col]));
                      result[row] = sum;
                  }

format: 1
right:
  - name: second-barrier
    edits:
      - find: "        part[me] = sum;"
        replace: |2-
                  __syncthreads();
                  part[me] = sum;
  - name: second-buffer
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
    why: The upper half is live, and is what the partners read.
    fails_with: [shared-race]
    edits:
      - find: "        part[me] = sum;"
        replace: |2-
                  if (col < live)
                      part[me] = sum;
  - name: barrier-at-the-top
    why: The read and the write are still in one phase.
    fails_with: [shared-race]
    edits:
      - find: "        float2 sum = part[me];"
        replace: |2-
                  __syncthreads();
                  float2 sum = part[me];
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "        part[me] = sum;"
        replace: |2-
                  __threadfence_block();
                  part[me] = sum;
  - name: syncwarp
    why: The two threads can be in different warps.
    fails_with: [shared-race]
    edits:
      - find: "        part[me] = sum;"
        replace: |2-
                  __syncwarp();
                  part[me] = sum;
  - name: one-thread
    why: Right and free of races, but no longer parallel.
    fails_with: [goal-missed]
    edits:
      - find: "    extern __shared__ float2 part[];"
        through: "\n}"
        replace: |2-
              if (threadIdx.x == 0 && threadIdx.y == 0)
                  for (int row = 0; row < blockDim.y; row++) {
                      float2 sum = make_float2(0, 0);
                      for (int col = 0; col < blockDim.x; col++)
                          sum = plus(sum, times(matrix[row * blockDim.x + col], vector[col]));
                      result[row] = sum;
                  }
          }

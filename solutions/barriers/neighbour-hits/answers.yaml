format: 1
right:
  - name: each-hit-tells-its-neighbours
    why: The additions are atomic, and a barrier separates them from the reads of the finished counts.
    edits:
      - find: "        hit[cell] = 1;"
        through: "SIDE + dx];"
        replace: |2-
                  for (int row = max(y - 1, 1); row <= min(y + 1, SIDE - 2); row++)
                      for (int col = max(x - 1, 1); col <= min(x + 1, SIDE - 2); col++)
                          atomicAdd(&hit[row * SIDE + col], 1);
              __syncthreads();
              int seen = hit[cell];
  - name: mark-in-one-step
    why: Each thread writes its own cell once, and one barrier separates those writes from all reads.
    edits:
      - find: "    if (cell == 0) {"
        through: "hit[cell] = 1;"
        replace: |2-
              uint2 patch = patches[blockIdx.x];
              hit[cell] = pixel(image, patch.x + x, patch.y + y) > threshold;
              __syncthreads();
wrong:
  - name: barrier-for-hits-only
    why: Threads without a hit skip the barrier in the `if`, and wait at another one.
    fails_with: [divergent-barrier]
    edits:
      - find: |2-
              if (pixel(image, left + x, top + y) > threshold)
                  hit[cell] = 1;
        replace: |2-
              if (pixel(image, left + x, top + y) > threshold) {
                  hit[cell] = 1;
                  __syncthreads();
              }
      - find: "    counts[blockIdx.x"
        replace: |2-
              __syncthreads();
              counts[blockIdx.x
  - name: move-the-barrier
    why: The table is now safe, but nothing orders thread 0's writes of `left` and `top` before the reads.
    fails_with: [shared-race]
    edits:
      - find: |2
              __syncthreads();
        replace: ""
      - find: "    int seen = 0;"
        replace: |2-
              __syncthreads();
              int seen = 0;
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "    int seen = 0;"
        replace: |2-
              __threadfence_block();
              int seen = 0;
  - name: syncwarp
    why: "`__syncwarp()` waits for one warp only, and the two threads can be in different warps."
    fails_with: [shared-race]
    edits:
      - find: "    int seen = 0;"
        replace: |2-
              __syncwarp();
              int seen = 0;
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [shared-race]
    edits:
      - find: "__shared__ int hit"
        replace: "volatile __shared__ int hit"
  - name: one-thread
    why: The result is right, but thread 0 marks the whole table by itself.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    if (pixel(image, left + x"
        through: "hit[cell] = 1;"
        replace: |2-
              __syncthreads();
              if (cell == 0)
                  for (int i = 0; i < SIDE * SIDE; i++)
                      hit[i] = pixel(image, left + i % SIDE, top + i / SIDE) > threshold;
  - name: reread-the-image
    why: The counts are right, but each pixel is loaded from global memory nine times.
    fails_with: [goal-missed]
    edits:
      - find: "hit[cell + dy * SIDE + dx]"
        replace: "pixel(image, left + x + dx, top + y + dy) > threshold"

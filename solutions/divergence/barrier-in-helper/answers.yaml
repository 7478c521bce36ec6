format: 1
right:
  - name: everyone-calls
    why: >-
      Every thread now calls the helper from one place, and the border threads leave it only after the
      barrier.
    edits:
      - find: |-
          __device__ int window(const int *hit, int cell)
          {
              __syncthreads();
        replace: |-
          __device__ int window(const int *hit, int cell, bool inner)
          {
              __syncthreads();
              if (!inner)
                  return 0;
      - find: |2-
              if (x > 0 && x < SIDE - 1 && y > 0 && y < SIDE - 1)
                  seen = window(hit, cell);
        replace: "    seen = window(hit, cell, x > 0 && x < SIDE - 1 && y > 0 && y < SIDE - 1);"
wrong:
  - name: force-inlining
    why: Inlined or not, the barrier is still under a condition that only some threads meet.
    fails_with: [divergent-barrier]
    edits:
      - find: "__device__ int window"
        replace: "__forceinline__ __device__ int window"
  - name: call-in-each-arm
    why: The barrier is reached through two different calls, and those count as two barriers.
    fails_with: [divergent-barrier]
    edits:
      - find: |2-
              if (x > 0 && x < SIDE - 1 && y > 0 && y < SIDE - 1)
                  seen = window(hit, cell);
        replace: |2-
              if (x > 0 && x < SIDE - 1 && y > 0 && y < SIDE - 1)
                  seen = window(hit, cell);
              else
                  window(hit, SIDE + 1);
  - name: border-leaves
    why: The border threads exit before the barrier, so it does not order their writes before the reads.
    fails_with: [shared-race]
    edits:
      - find: |2-
              if (x > 0 && x < SIDE - 1 && y > 0 && y < SIDE - 1)
                  seen = window(hit, cell);
        replace: |2-
              if (x == 0 || x == SIDE - 1 || y == 0 || y == SIDE - 1)
                  return;
              seen = window(hit, cell);
      - find: "cell == 0"
        replace: "cell == SIDE + 1"
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "__syncthreads();"
        replace: "__threadfence_block();"
  - name: one-thread
    why: The result is right, but thread 0 marks the whole table.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |2
              hit[cell] = pixel(image, patch.x + x, patch.y + y) > threshold;
        replace: |2
              for (int i = 0; cell == 0 && i < SIDE * SIDE; i++)
                  hit[i] =
                      pixel(image, patch.x + i % SIDE, patch.y + i / SIDE) > threshold;
  - name: a-barrier-outside-as-well
    why: The table is now complete in time, but only some threads reach the barrier in the helper.
    fails_with: [divergent-barrier]
    edits:
      - find: |2-
              int seen = 0;
              if
        replace: |2-
              __syncthreads();
              int seen = 0;
              if

format: 1
right:
  - name: everyone-calls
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
    why: The function was never the trouble.
    fails_with: [divergent-barrier]
    edits:
      - find: "__device__ int window"
        replace: "__forceinline__ __device__ int window"
  - name: call-in-each-arm
    why: Two call paths are two barriers.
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
    why: A thread that exits publishes nothing.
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
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "__syncthreads();"
        replace: "__threadfence_block();"
  - name: one-thread
    why: Thread 0 marks the whole table.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    hit[cell] = pixel(image, patch.x + x, patch.y + y)"
        replace: |2-
              for (int i = 0; cell == 0 && i < SIDE * SIDE; i++)
                  hit[i] = pixel(image, patch.x + i % SIDE, patch.y + i / SIDE)
  - name: a-barrier-outside-as-well
    why: The one in the helper is still divergent.
    fails_with: [divergent-barrier]
    edits:
      - find: "    int seen = 0;\n    if"
        replace: "    __syncthreads();\n    int seen = 0;\n    if"

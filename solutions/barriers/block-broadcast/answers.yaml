format: 1
right:
  - name: private-coordinates
    why: Each thread loads the coordinates into its own variables, so they no longer pass between threads.
    edits:
      - find: |2
              __shared__ unsigned left, top;
        replace: ""
      - find: "if (cell == 0) {"
        through: "}"
        replace: "unsigned left = patches[blockIdx.x].x, top = patches[blockIdx.x].y;"
wrong:
  - name: everyone-stores
    why: >-
      All threads write `left` and `top` with no order between them. That is a race, even when the
      values are equal.
    fails_with: [shared-race]
    edits:
      - find: "if (cell == 0) {"
        replace: "{"
  - name: barrier-for-thread-0
    why: Only thread 0 reaches the new barrier. The others wait at the one further down.
    fails_with: [divergent-barrier]
    edits:
      - find: "        top = patches[blockIdx.x].y;"
        replace: |2-
                  top = patches[blockIdx.x].y;
                  __syncthreads();
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "    hit[cell] = 0;"
        replace: |2-
              hit[cell] = 0;
              __threadfence_block();
  - name: sleep
    why: A pause makes the wrong order less likely, but does not prevent it.
    fails_with: [shared-race]
    edits:
      - find: "    hit[cell] = 0;"
        replace: |2-
              hit[cell] = 0;
              __nanosleep(1000);
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [shared-race]
    edits:
      - find: "__shared__ unsigned"
        replace: "volatile __shared__ unsigned"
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
  - name: empty
    why: The kernel does nothing, so no count is written.
    fails_with: [wrong-result]
    edits:
      - find: "    __shared__ unsigned left, top;"
        through: "\n}"
        replace: "}"

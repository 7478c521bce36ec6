format: 1
right:
  - name: private-coordinates
    edits:
      - find: |2
              __shared__ unsigned left, top;
        replace: ""
      - find: "if (cell == 0) {"
        through: "}"
        replace: "unsigned left = patches[blockIdx.x].x, top = patches[blockIdx.x].y;"
wrong:
  - name: everyone-stores
    why: Writes of the same value still race.
    fails_with: [shared-race]
    edits:
      - find: "if (cell == 0) {"
        replace: "{"
  - name: barrier-for-thread-0
    why: Only the writer waits.
    fails_with: [divergent-barrier]
    edits:
      - find: "        top = patches[blockIdx.x].y;"
        replace: |2-
                  top = patches[blockIdx.x].y;
                  __syncthreads();
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "    hit[cell] = 0;"
        replace: |2-
              hit[cell] = 0;
              __threadfence_block();
  - name: sleep
    why: A pause changes the odds and orders nothing.
    fails_with: [shared-race]
    edits:
      - find: "    hit[cell] = 0;"
        replace: |2-
              hit[cell] = 0;
              __nanosleep(1000);
  - name: volatile
    why: volatile makes each access happen, but in no particular order.
    fails_with: [shared-race]
    edits:
      - find: "__shared__ unsigned"
        replace: "volatile __shared__ unsigned"
  - name: one-thread
    why: Thread 0 marks the whole table by itself.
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
    why: No accesses, so no race, and no result either.
    fails_with: [wrong-result]
    edits:
      - find: "    __shared__ unsigned left, top;"
        through: "\n}"
        replace: "}"

format: 1
right:
  - name: swap-the-buffers
    edits:
      - find: |2-
                  __threadfence_block();
                  for (int i = t; i < n; i += blockDim.x)
                      now[i]
        through: "next[i];"
        replace: |2-
                  int *filled = next;
                  next = now;
                  now = filled;
      - find: "__threadfence_block();"
        replace: "__syncthreads();"
wrong:
  - name: widest-fence
    why: No fence waits.
    fails_with: [shared-race]
    edits:
      - find: "__threadfence_block();"
        replace: "__threadfence_system();"
        all: true
  - name: first-barrier-only
    why: Cells are overwritten while neighbours read them.
    fails_with: [shared-race]
    edits:
      - find: |2-
              for (int round = 0; round < rounds; round++) {
                  __threadfence_block();
        replace: |2-
              for (int round = 0; round < rounds; round++) {
                  __syncthreads();
  - name: second-barrier-only
    why: Cells are read before they are written.
    fails_with: [shared-race]
    edits:
      - find: |2-
                      next[i] = blend(now, n, i);

                  __threadfence_block();
        replace: |2-
                      next[i] = blend(now, n, i);

                  __syncthreads();
  - name: sleep
    why: A pause changes the odds and orders nothing.
    fails_with: [shared-race]
    edits:
      - find: "__threadfence_block();"
        replace: "__threadfence_block(); __nanosleep(1000);"
        all: true
  - name: volatile
    why: volatile makes each access happen, but in no particular order.
    fails_with: [shared-race]
    edits:
      - find: "const int *ring"
        replace: "const volatile int *ring"
      - find: "int *now = cells"
        replace: "volatile int *now = cells"
  - name: one-thread
    why: Thread 0 steps the whole ring.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |2-
                  for (int i = t; i < n; i += blockDim.x)
                      next[i]
        replace: |2-
                  for (int i = 0; t == 0 && i < n; i++)
                      next[i]
  - name: one-warp
    why: The other warps have nothing to do.
    fails_with: [goal-missed]
    edits:
      - find: "__threadfence_block();"
        replace: "__syncwarp();"
        all: true
      - find: "i < n; i += blockDim.x"
        replace: "t < 32 && i < n; i += 32"
        all: true

format: 1
right:
  - name: swap-the-buffers
    why: Each round reads one buffer and writes the other, so one barrier a round orders both directions.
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
    why: A fence of any scope orders only the caller's own accesses. It does not wait for other threads.
    fails_with: [shared-race]
    edits:
      - find: "__threadfence_block();"
        replace: "__threadfence_system();"
        all: true
  - name: first-barrier-only
    why: Cells of `now` are overwritten while neighbours still read them.
    fails_with: [shared-race]
    edits:
      - find: |2-
              for (int round = 0; round < rounds; round++) {
                  __threadfence_block();
        replace: |2-
              for (int round = 0; round < rounds; round++) {
                  __syncthreads();
  - name: second-barrier-only
    why: Cells of `now` are read before their owners have written them.
    fails_with: [shared-race]
    edits:
      - find: |2-
                      next[i] = blend(now, n, i);

                  __threadfence_block();
        replace: |2-
                      next[i] = blend(now, n, i);

                  __syncthreads();
  - name: sleep
    why: A pause makes the wrong order less likely, but does not prevent it.
    fails_with: [shared-race]
    edits:
      - find: |2
                  __threadfence_block();
                  for (int i = t; i < n; i += blockDim.x)
                      next[i] = blend(now, n, i);
        replace: |2
                  __threadfence_block();
                  __nanosleep(1000);
                  for (int i = t; i < n; i += blockDim.x)
                      next[i] = blend(now, n, i);
      - find: |2
                  __threadfence_block();
                  for (int i = t; i < n; i += blockDim.x)
        replace: |2
                  __threadfence_block();
                  __nanosleep(1000);
                  for (int i = t; i < n; i += blockDim.x)
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [shared-race]
    edits:
      - find: "const int *ring"
        replace: "const volatile int *ring"
      - find: "int *now = cells"
        replace: "volatile int *now = cells"
  - name: one-thread
    why: The result is right, but thread 0 steps the whole ring.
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
    why: The result is right, but one warp does all the work and the others do none.
    fails_with: [goal-missed]
    edits:
      - find: "__threadfence_block();"
        replace: "__syncwarp();"
        all: true
      - find: "i < n; i += blockDim.x"
        replace: "t < 32 && i < n; i += 32"
        all: true

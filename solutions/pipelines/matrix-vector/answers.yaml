format: 1
right:
  - name: three-buffers
    why: >-
      With three buffers, a copy goes into the buffer that was read two rounds ago, and a barrier lies
      between those rounds.
    from: solution
    edits:
      - find: "stage[2]"
        replace: "stage[3]"
      - find: "tile % 2"
        replace: "tile % 3"
        all: true
      - find: |-
          [k];
                  __syncthreads();
        replace: "[k];"
  - name: share-by-shuffles
    why: >-
      Each thread reads only the element that it copied itself, so its own wait is enough. Shuffles
      share the tile while the next copy is in flight.
    edits:
      - find: "    // Write your code here."
        replace: |2-
              __shared__ int stage[2][TILE];
              int t = threadIdx.x, sum = 0;
              __pipeline_memcpy_async(&stage[0][t], &x[t], sizeof(int));
              __pipeline_commit();

              for (int tile = 0; tile < tiles; tile++) {
                  __pipeline_wait_prior(0);
                  int mine = stage[tile % 2][t];
                  if (tile + 1 < tiles)
                      __pipeline_memcpy_async(&stage[(tile + 1) % 2][t],
                                              &x[(tile + 1) * TILE + t], sizeof(int));
                  __pipeline_commit();

                  for (int k = 0; k < TILE; k++)
                      sum += matrix[(tile * TILE + k) * TILE + t] *
                             __shfl_sync(0xffffffff, mine, k);
              }
              out[t] = sum;
wrong:
  - name: no-second-barrier
    why: A fast thread starts the next copy into a buffer that slower threads are still reading.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |-
          [k];
                  __syncthreads();
        replace: "[k];"
  - name: wait-for-both-tiles
    why: >-
      The result is right, but the next tile has arrived before the computing starts, so nothing
      overlaps.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "wait_prior(1)"
        replace: "wait_prior(0)"

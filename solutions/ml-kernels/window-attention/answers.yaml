format: 1
right:
  - name: barrier-at-the-top
    why: Both barriers now come before the `continue`, so every thread reaches them in every round.
    edits:
      - find: |-
          result);
                  __syncthreads();
        replace: "result);"
      - find: "        load_tile(tile, keys"
        replace: |2-
                  __syncthreads();
                  load_tile(tile, keys
wrong:
  - name: barrier-before-continue
    why: >-
      The threads that skip the tile wait at a different `__syncthreads()` call than the threads that
      use it.
    fails_with: [divergent-barrier]
    edits:
      - find: |2-
                  if (span.misses(start, KEYS))
                      continue;
        replace: |2-
                  if (span.misses(start, KEYS)) {
                      __syncthreads();
                      continue;
                  }
  - name: no-second-barrier
    why: >-
      All threads now meet at the same barrier, but a fast thread loads the next tile while others still
      read this one.
    fails_with: [shared-race]
    edits:
      - find: |-
          result);
                  __syncthreads();
        replace: "result);"

format: 1
right:
  - name: two-pairs-of-tiles
    why: >-
      Rounds use two pairs of tiles in turn, so the barrier of the round in between protects a pair
      before it is filled again.
    from: solution
    edits:
      - find: "a_tile[TILE][TILE], b_tile[TILE][TILE]"
        replace: "a_tiles[2][TILE][TILE], b_tiles[2][TILE][TILE]"
      - find: "        int k = base + x;"
        replace: |2-
                  int k = base + x, slot = base / TILE % 2;
                  auto a_tile = a_tiles[slot], b_tile = b_tiles[slot];
      - find: |2-
                  }
                  __syncthreads();
        replace: "        }"
wrong:
  - name: one-barrier
    why: A fast thread fills the tiles for the next round while slow threads still read them.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2-
                  }
                  __syncthreads();
        replace: "        }"
  - name: no-tiles
    why: The result is right, but every thread loads both of its points from global memory.
    fails_with: [goal-missed]
    edits:
      - find: "    // Write your code here."
        replace: |2-
              int i = blockIdx.y * TILE + threadIdx.y;
              int j = blockIdx.x * TILE + threadIdx.x;
              if (i >= m || j >= n)
                  return;
              int sum = 0;
              for (int k = 0; k < dims; k++) {
                  int gap = a[i * dims + k] - b[j * dims + k];
                  sum += gap * gap;
              }
              out[i * n + j] = sum;

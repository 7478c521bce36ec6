format: 1
right:
  - name: barrier-at-the-top
    why: A barrier at the start of the body also lies between one round's reads and the next round's writes.
    edits:
      - find: "        bool in_a"
        replace: |2-
                  __syncthreads();
                  bool in_a
  - name: two-pairs-of-tiles
    why: A pair of tiles is written again only two rounds later, after the barrier of the round in between.
    edits:
      - find: |2
              __shared__ int a_tile[TILE][TILE], b_tile[TILE][TILE];
        replace: |2
              __shared__ int a_tiles[2][TILE][TILE], b_tiles[2][TILE][TILE];
      - find: |2
                  bool in_a = row < rows && base + x < inner;
        replace: |2
                  auto a_tile = a_tiles[base / TILE % 2],
                       b_tile = b_tiles[base / TILE % 2];
                  bool in_a = row < rows && base + x < inner;
wrong:
  - name: barrier-after-the-loop
    why: The race is between one round and the next, and a barrier after the loop is not between them.
    fails_with: [shared-race]
    edits:
      - find: "    if (row < rows && col < cols)"
        replace: |2-
              __syncthreads();
              if (row < rows && col < cols)
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "            sum += a_tile[y][k] * b_tile[k][x];"
        replace: |2-
                      sum += a_tile[y][k] * b_tile[k][x];
                  __threadfence_block();
  - name: syncwarp
    why: "`__syncwarp()` waits for one warp only, and the two threads can be in different warps."
    fails_with: [shared-race]
    edits:
      - find: "            sum += a_tile[y][k] * b_tile[k][x];"
        replace: |2-
                      sum += a_tile[y][k] * b_tile[k][x];
                  __syncwarp();
  - name: sleep
    why: A pause makes the wrong order less likely, but does not prevent it.
    fails_with: [shared-race]
    edits:
      - find: "            sum += a_tile[y][k] * b_tile[k][x];"
        replace: |2-
                      sum += a_tile[y][k] * b_tile[k][x];
                  __nanosleep(1000);
  - name: no-tiles
    why: The result is right, but nothing is shared, so every element is loaded many times.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int base = 0;"
        through: "\n    }"
        replace: |2-
              for (int k = 0; row < rows && col < cols && k < inner; k++)
                  sum += a[row * inner + k] * b[k * cols + col];
  - name: one-thread
    why: The result is right, but thread 0 fills the tiles by itself.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |2
                  bool in_a = row < rows && base + x < inner;
                  bool in_b = col < cols && base + y < inner;
                  a_tile[y][x] = in_a ? a[row * inner + base + x] : 0;
                  b_tile[y][x] = in_b ? b[(base + y) * cols + col] : 0;
        replace: |2
                  for (int i = 0; x + y == 0 && i < TILE; i++)
                      for (int j = 0; j < TILE; j++) {
                          a_tile[i][j] = row + i < rows && base + j < inner
                                             ? a[(row + i) * inner + base + j]
                                             : 0;
                          b_tile[i][j] = col + j < cols && base + i < inner
                                             ? b[(base + i) * cols + col + j]
                                             : 0;
                      }

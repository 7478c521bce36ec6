format: 1
right:
  - name: barrier-at-the-top
    edits:
      - find: "        bool in_a"
        replace: |2-
                  __syncthreads();
                  bool in_a
  - name: two-pairs-of-tiles
    edits:
      - find: "a_tile[TILE][TILE], b_tile[TILE][TILE]"
        replace: "a_tiles[2][TILE][TILE], b_tiles[2][TILE][TILE]"
      - find: "        bool in_a"
        replace: |2-
                  auto a_tile = a_tiles[base / TILE % 2], b_tile = b_tiles[base / TILE % 2];
                  bool in_a
wrong:
  - name: barrier-after-the-loop
    why: The race is between rounds.
    fails_with: [shared-race]
    edits:
      - find: "    if (row < rows && col < cols)"
        replace: |2-
              __syncthreads();
              if (row < rows && col < cols)
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "            sum += a_tile[y][k] * b_tile[k][x];"
        replace: |2-
                      sum += a_tile[y][k] * b_tile[k][x];
                  __threadfence_block();
  - name: syncwarp
    why: The two threads can be in different warps.
    fails_with: [shared-race]
    edits:
      - find: "            sum += a_tile[y][k] * b_tile[k][x];"
        replace: |2-
                      sum += a_tile[y][k] * b_tile[k][x];
                  __syncwarp();
  - name: sleep
    why: A pause changes the odds and orders nothing.
    fails_with: [shared-race]
    edits:
      - find: "            sum += a_tile[y][k] * b_tile[k][x];"
        replace: |2-
                      sum += a_tile[y][k] * b_tile[k][x];
                  __nanosleep(1000);
  - name: no-tiles
    why: Nothing is shared, so every element is loaded many times.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int base = 0;"
        through: "\n    }"
        replace: |2-
              for (int k = 0; row < rows && col < cols && k < inner; k++)
                  sum += a[row * inner + k] * b[k * cols + col];
  - name: one-thread
    why: Thread 0 fills the tiles by itself.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "        bool in_a"
        through: "col] : 0;"
        replace: |2-
                  for (int i = 0; x + y == 0 && i < TILE; i++)
                      for (int j = 0; j < TILE; j++) {
                          a_tile[i][j] = row + i < rows && base + j < inner ? a[(row + i) * inner + base + j] : 0;
                          b_tile[i][j] = col + j < cols && base + i < inner ? b[(base + i) * cols + col + j] : 0;
                      }

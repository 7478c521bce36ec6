format: 1
right:
  - name: swizzle
    why: Each row is stored in another order, so both a row and a column cover all 32 banks.
    from: solution
    edits:
      - {find: "[TILE + 1]", replace: "[TILE]"}
      - {find: "tile[y][x] =", replace: "tile[y][x ^ y] ="}
      - {find: "= tile[x][y]", replace: "= tile[x][y ^ x]"}
wrong:
  - name: barrier-only
    why: The race is gone, but each column of the tile lies in one bank.
    from: solution
    fails_with: [goal-missed]
    edits:
      - {find: "[TILE + 1]", replace: "[TILE]"}
  - name: no-tile
    why: There is no race and no bank conflict, but each lane of a warp writes to a different sector.
    fails_with: [goal-missed]
    edits:
      - find: "tile[y][x] = in["
        through: "= tile[x][y];"
        replace: "out[(left + x) * rows + top + y] = in[(top + y) * cols + left + x];"
      - {find: "    __shared__ float tile[TILE][TILE];\n", replace: ""}
  - name: syncwarp
    why: A column of the tile is written by all eight warps, and `__syncwarp()` waits for only one.
    from: solution
    fails_with: [shared-race]
    edits:
      - {find: "__syncthreads();", replace: "__syncwarp();"}

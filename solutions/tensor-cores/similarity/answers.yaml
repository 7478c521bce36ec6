format: 1
right:
  - name: barrier-before-the-product
    why: The fragments are in registers by then, so the slice can be refilled while the product runs.
    edits:
      - find: "        wmma::load_matrix_sync(rows"
        replace: |2-
                  __syncthreads();
                  wmma::load_matrix_sync(rows
      - find: "        wmma::mma_sync("
        replace: |2-
                  __syncthreads();
                  wmma::mma_sync(
wrong:
  - name: first-barrier-only
    why: A fast warp fills the slice again while a slow one is still loading its fragments.
    fails_with: [shared-race]
    edits:
      - find: "        wmma::load_matrix_sync(rows"
        replace: |2-
                  __syncthreads();
                  wmma::load_matrix_sync(rows
  - name: warp-barriers
    why: A warp's fragments hold rows that the other three warps wrote.
    from: solution
    fails_with: [shared-race]
    edits:
      - {find: "__syncthreads();", replace: "__syncwarp();", all: true}

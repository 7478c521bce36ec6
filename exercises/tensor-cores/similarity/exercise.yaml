format: 1
title: Every call ends in _sync
form: kernel
fails_with: [shared-race]
cause: missing-barrier
cases:
  - name: 48 features
    dims: 48
    goals:
      - measure: global_loads
        at_most: 2000
        message: Features are loaded from global memory several times. Load each once, and share it.
      - measure: matrix_products
        at_least: 12
        message: Too few products run on the tensor cores. Keep multiplying the tiles there.
  - {name: 16 features, dims: 16}
  - {name: more features than fit in shared memory, dims: 784}
goals:
  - measure: writing_threads
    at_least: 128
    message: Too few threads write a result. Keep one warp for each tile.
story: |
  "I moved our similarity search to tensor cores. All their calls end in `_sync`, so I could simplify the
  loop. The scores are right in most runs. In the others, a few rows and columns have the scores of other
  features."
hints:
  - |
    Take one `load_matrix_sync` of warp 0. Which elements of `slice` does it read, and which threads wrote
    them?
  - |
    `_sync` means that the 32 lanes of one warp make the call together. It waits for no other warp. To the
    rest of the block, loading a fragment is 256 ordinary reads.
  - |
    The slice is filled, read, and filled again, as in any tiled product. Each of the two changes needs a
    barrier for the whole block. The slice is free again once both fragments are loaded.
debrief: |
  Tensor cores change how a tile is multiplied, and nothing about how it is shared. Every warp wrote a part
  of the slice and read parts that other warps wrote, so the loop needs both of the usual barriers.

  The second barrier can come before `mma_sync`, because fragments are registers: once they are loaded,
  the product does not read shared memory. In the next chapter you will meet an instruction that does.

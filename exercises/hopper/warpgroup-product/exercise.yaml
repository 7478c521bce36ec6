format: 1
title: The same loop on a newer GPU
form: kernel
fails_with: [shared-race]
cause: wgmma-operand-overwritten
min_compute_capability: 9.0
nvcc_flags: [-arch=sm_90a]
cases:
  - name: 48 values
    width: 48
    goals:
      - measure: global_loads
        at_most: 4000
        message: Queries and keys are loaded many times. Keep sharing them through tiles.
      - measure: matrix_products
        at_least: 12
        message: Too few products run on the tensor cores. Keep multiplying the tiles there.
  - {name: 16 values, width: 16}
  - {name: more values than fit in shared memory, width: 352}
story: |
  "I ported our attention scores to `wgmma`, and kept the loop as it was: fill, barrier, multiply, barrier.
  I wait for the result before I store it. Heads of 16 values are right. With longer heads, and a busy GPU,
  some scores are wrong."
hints:
  - |
    What has happened to the tiles, and what has not, when `start` returns?
  - |
    The product reads its operands straight from shared memory, at any time until a wait covers it. The
    barrier after `start` says only that every warp has *started* its product.
  - |
    The product must be complete before any thread refills the tiles. With two sets of tiles, used in
    turn, it is enough to wait for the product before.
debrief: |
  With `mma_sync`, the operands were in registers, and the tile was free as soon as they were loaded. `wgmma`
  reads shared memory while it runs, so it is like an asynchronous copy: its memory is in use until the wait.

  Waiting in every round leaves the tensor cores idle while the tiles are filled. Fast kernels have several
  sets of tiles, and fill one while the product reads another. The next exercise has three.

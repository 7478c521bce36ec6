format: 1
title: A Hopper pipeline
form: kernel
fails_with: [shared-race, deadlock]
cause: [wgmma-operand-overwritten, async-not-awaited, mbarrier-lacks-arrivals]
min_compute_capability: 9.0
nvcc_flags: [-arch=sm_90a]
cases:
  - {name: five steps, steps: 5}
  - name: 13 steps
    steps: 13
    goals:
      - measure: bulk_copies
        at_least: 13
        message: Too few tiles come by bulk copies. Keep the producer's copies.
      - measure: matrix_products
        at_least: 52
        message: Too few products run on the tensor cores. Keep multiplying the tiles there.
  - {name: one step, steps: 1}
  - {name: more steps than stages could fit in shared memory, steps: 45}
story: |
  "This is the main loop of our new matrix product: one thread loads, and a warpgroup multiplies. With up
  to three steps it is always right. With a few more it is nearly always right. With long rows it gives wrong
  sums, or hangs."

  The functions above `STAGES` are right.
hints:
  - |
    Follow stage 0 through its first three uses. For each use, write down who reads and who writes it, until
    when, and which phase of each barrier stands between them.
  - |
    After `wait<1>`, which product is known to be complete? And when the producer comes to a stage for the
    third time, which phase of `empty` does it need, and which does it ask about?
  - |
    A stage is empty when the product that reads it is complete, which is one step later. Use number `u` of a
    stage must wait for phase `u - 1` of its `empty` barrier.
debrief: |
  There were two bugs. `wait<1>` leaves the newest product running, but the consumers released that product's
  stage, so a copy could overwrite operands that were in use. They must release the stage of the step before.
  Waiting for all products is right too, but the tensor cores are then idle between steps.

  And the producer always asked about parity 0. On its third visit to a stage, that was the phase that had
  ended long ago, so it did not wait. If the consumers had already ended the next phase, it waited for ever.

  This is the loop inside today's fastest matrix and attention kernels. It is still the double buffer from
  the chapter "Read, wait, write": each stage needs *full* and *empty*, and a signal must come after the work
  that it announces.

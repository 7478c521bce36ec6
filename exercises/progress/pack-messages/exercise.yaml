format: 1
title: The packer that freezes on big batches
form: kernel
fails_with: [deadlock]
cause: blocks-not-resident
cases:
  - {name: six messages, n: 6}
  - {name: 340 messages, n: 340}
goals:
  - measure: busiest_block_accesses
    at_most: 150
    message: A block accesses memory more than 150 times. Let it get its start from the message before.
story: |
  "Each block packs one message, directly after the message before it. It has run for years with batches
  of a hundred. With a few hundred messages, on a GPU that is shared with other jobs, it sometimes never
  finishes."
hints:
  - |
    Each block uses so much shared memory that only three fit on an SM. What happens to the other blocks
    of a large grid?
  - |
    CUDA may start blocks in any order. If the GPU is full of blocks that wait, the block that they wait
    for never starts. A block may only wait for one that is known to be running.
  - |
    A block does not have to pack message `blockIdx.x`. If messages are handed out in the order that
    blocks start, the message before is always in a block that has started. `spare` can count them.
debrief: |
  `blockIdx.x` says nothing about when a block starts. A ticket from an atomic counter does: every
  smaller ticket belongs to a block that is running or finished, and a running block keeps running. So
  each wait ends.

  Sleeping in the loop does not help, because a sleeping block keeps its place on the SM. No fence is
  needed here: the position travels inside the atomic word itself, and no other data depends on it.

format: 1
title: The neighbour who sees another value
form: kernel
fails_with: [shared-race]
cases:
  - {name: one patch, patches: 1, threshold: 170}
  - {name: three patches, patches: 3, threshold: 128}
  - {name: two patches with few hits, patches: 2, threshold: 235}
goals:
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 16
    message: With this many barriers the threads take turns instead of working together.
  - measure: global_loads
    at_most: 4000
    message: The image is read over and over. Read each pixel once, and share what you found.
story: |
  "My kernel looks for reflections in 16x16 patches of an image. Each thread marks its own cell in a
  shared table, and then looks at the cells around it. I logged what they saw. Thread 152 says that cell
  152 is a hit. Thread 136, one row up, says that it is not. How can one shared variable have two
  values?"
hints:
  - |
    The verdict shows a write to `hit` and a read of it. Which barrier do the two threads last pass, and
    on which side of it are those lines?
  - |
    The kernel has three phases: clear the table, mark the hits, look around. A thread may start looking
    while its neighbour is still marking.
  - |
    Threads read cells of other threads only in the last phase. The whole block has to finish marking
    before that begins, including the threads that found no hit.
debrief: |
  The cell never had two values at once. Thread 136 read it before thread 152 marked it, and thread 152
  read it after.

  The barrier that was already there made sure that the table was *cleared*. That hid the fault well: an
  early reader saw a plausible 0 instead of rubbish. It is still needed, though, because it also hands
  `left` and `top` to the block.

  The new barrier cannot go inside either `if`, since only some threads enter them. And `__syncwarp()`
  is too narrow: a warp covers two rows of this block, and a window covers three.

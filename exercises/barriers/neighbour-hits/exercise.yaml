format: 1
title: The neighbour who sees another value
form: kernel
fails_with: [shared-race]
cause: missing-barrier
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
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
  - measure: global_loads
    at_most: 4000
    message: The image is read many times. Read each pixel once, and share what you found.
story: |
  "My kernel looks for reflections in 16x16 patches of an image. Some counts are too low, so I logged
  what the threads saw. Thread 152 says that cell 152 is a hit. Thread 136, one row up, says that it is
  not. How can one shared variable have two values?"
hints:
  - |
    Both threads tell the truth. List everything that happens to `hit[152]`, and which thread does it.
  - |
    The kernel has three phases: clear the table, mark the hits, look around. A thread may start looking
    while its neighbour is still marking.
  - |
    Threads read cells of other threads only in the last phase. The whole block has to finish marking
    before that begins, including the threads that found no hit.
debrief: |
  The cell never had two values at once. Thread 136 read it before thread 152 marked it, and thread 152
  read it after.

  The barrier that was already there made sure that the table was *cleared*. That hid the bug well: an
  early reader saw a believable 0 and not garbage. That barrier is still needed, because it also orders
  the writes of `left` and `top` before their reads.

  The new barrier cannot go inside either `if`, since only some threads enter them. `__syncwarp()` is
  not enough: a warp covers two rows of this block, and a window covers three.

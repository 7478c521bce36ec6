format: 1
title: Patches from the wrong place
form: kernel
driver: ../neighbour-hits/driver.cu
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
  "Each block searches one patch of an image for reflections. The top two rows of every patch come out
  right. The rest sometimes look as if they came from a different part of the image."
hints:
  - |
    The wrong cells hold true counts for another part of the image. What decides which part a thread
    looks at?
  - |
    `if (cell == 0)` does not make the other threads wait. They skip the body and go on, while thread 0
    is still waiting for global memory.
  - |
    A single shared variable needs the same steps as an array: write, wait, read. All threads must wait,
    so the barrier cannot be inside the `if`.
debrief: |
  "Thread 0 loads, everyone uses" is a broadcast, and it needs a barrier between the two. The barrier
  further down came after both accesses, so it did nothing for them.

  The top two rows looked right because they are thread 0's own warp, which tends to wait for it.
  Nothing promises even that.

  For so small a value, letting every thread load it into a local variable is just as good. Letting
  every thread *store* it in the shared variable is not: writes race with each other even when their
  values are equal.

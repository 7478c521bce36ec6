format: 1
title: A helper that works once
form: kernel
fails_with: [shared-race]
cases:
  - {name: three classes of 75, classes: 3, n: 75}
  - {name: one class of 256, classes: 1, n: 256}
  - {name: two classes of 9, classes: 2, n: 9}
goals:
  - measure: busiest_thread_accesses
    at_most: 160
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 48
    message: With this many barriers the threads take turns instead of working together.
story: |
  "`block_sum` has been in our library for a year, and has its own tests. This is the first kernel to
  call it twice. Once in a few thousand runs, a run of 32 students gets scores that are far too high."
hints:
  - |
    Both racing lines are in the helper. Look at the call paths in the verdict: are they in the same
    call?
  - |
    A `__shared__` variable in a function exists once per block, not once per call. The end of the first
    call and the start of the second are one phase.
  - |
    Treat the two calls as two rounds of a loop. Everyone must have fetched the total before anyone
    stores a new value. Nothing after a `return` runs, so the total may need a local home.
debrief: |
  Thread 0 entered the second call and overwrote `scratch[0]` before a slower warp had fetched the first
  total. It is the loop's back edge again, with no loop in sight.

  A barrier between the two calls mends this kernel. One inside the helper mends every future caller
  too. Libraries such as CUB leave that barrier to you, and their documentation says so: look for it
  whenever you reuse temporary storage.

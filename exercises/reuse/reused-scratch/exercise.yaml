format: 1
title: Thirty-two scores that are too high
form: kernel
fails_with: [shared-race]
cause: overwritten-too-soon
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
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "`block_sum` has been in our library for a year, and has its own tests. This kernel is new, and only
  three lines long. Once in a few thousand runs, 32 students in a row get scores that are far too high."
hints:
  - |
    What does this kernel do with the helper that a simple test would not? Write the kernel out with the
    helper's body in place of each call.
  - |
    A `__shared__` variable in a function exists once per block, not once per call. No barrier separates
    the end of the first call from the start of the second.
  - |
    Treat the two calls as two rounds of a loop. Every thread must have read the total before any thread
    stores a new value. Nothing after a `return` runs, so you may need a local variable.
debrief: |
  Thread 0 entered the second call and overwrote `scratch[0]` before a slower warp had read the first
  total. It is the same bug as in a loop, although there is no loop.

  A barrier between the two calls fixes this kernel. One inside the helper fixes every future caller
  too. Libraries such as CUB leave that barrier to you, and their documentation says so: look for it
  whenever you reuse temporary storage.

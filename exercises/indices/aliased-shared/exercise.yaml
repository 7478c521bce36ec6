format: 1
title: A filter for any length
form: kernel
fails_with: [shared-race]
cause: overlapping-shared-arrays
cases:
  - {name: 64 samples, n: 64}
  - {name: 101 samples, n: 101}
  - {name: 256 samples, n: 256}
goals:
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 8
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
  - measure: global_loads
    at_most: 900
    message: There are too many loads from global memory. Load each sample once, and share it.
story: |
  "This filter was fine when it took only 64 samples. I made it take any `n`, and gave the launch more
  than enough shared memory. Now the output is garbage, for every `n` that I try."
hints:
  - |
    Each thread seems to write only its own elements. Work out the *addresses* that threads 1 and 2
    write to.
  - |
    A launch gives a block one run of dynamic shared memory. Nothing in these declarations says where
    one array ends and the other begins.
  - |
    Declare one array, and make the other a pointer to the place where the first ends. An `int` must lie
    at a multiple of 4 bytes, and `n` can be odd.
debrief: |
  Every `extern __shared__` array starts at the same address, so `weights[2]` and `weights[3]` were the
  two halves of `values[1]`. A barrier between the two stores would only decide which array overwrites
  the other.

  With the `short` array first, an odd `n` puts the `int` array at an address that is not a multiple of
  4, and the GPU faults. Putting the widest type first needs no padding. An array of structures, or a
  fixed-size array for one of the two, works as well.

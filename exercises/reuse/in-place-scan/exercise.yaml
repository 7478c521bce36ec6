format: 1
title: Totals that are too large
form: kernel
fails_with: [shared-race]
cause: overwritten-too-soon
cases:
  - {name: 100 values, n: 100}
  - {name: 7 values, n: 7}
  - name: 500 values
    n: 500
    goals:
      - measure: reading_threads
        at_least: 60
        message: Too few threads read the input. Keep the work spread over the threads.
goals:
  - measure: busiest_thread_accesses
    at_most: 200
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 48
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "This prefix sum is straight from the lecture slides. It is right for short arrays. With several
  hundred values, the totals near the end are sometimes too large, as if some values had been added
  twice."
hints:
  - |
    Take the first step, and threads 4 and 5. Write down every element that each of them reads and
    writes.
  - |
    In one step, thread 5 reads `sums[4]` while thread 4 updates it. Thread 5 needs the value from
    before this step, and may get the one from after.
  - |
    Split the line, so that all reads of a step come before all its writes. A local variable can carry a
    value across the gap. Or write to a different array from the one that you read.
debrief: |
  The slides assume that all threads read, and then all threads write. On a GPU, the update is two loads
  and a store, and each thread runs them in its own time. Unlike in a halving reduction, the elements
  that are read and those that are written overlap.

  Read, wait, write, wait fixes it, and so do two buffers with one barrier a step.

  `atomicAdd` does not. It makes the update indivisible, but does not say whether a neighbour reads
  before it or after.

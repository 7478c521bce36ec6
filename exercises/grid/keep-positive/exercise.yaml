format: 1
title: Write a filter
task: write
form: kernel
fails_with: [wrong-result]
cases:
  - name: 500 values
    n: 500
    low: -99
    high: 99
    goals:
      - measure: reading_threads
        at_least: 250
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: 70 positive values, n: 70, low: 1, high: 99}
  - {name: 40 values and none positive, n: 40, low: -9, high: 0}
goals:
  - measure: global_atomics
    at_most: 20
    message: Too many threads update the counter. Reserve room once for each warp or block.
  - measure: busiest_thread_accesses
    at_most: 48
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  Write `keep_positive`, which copies the positive values to the front of another array, in any order.
  This is called *stream compaction*.

  Each value needs a slot of its own, but each warp may update the global counter only once.
hints:
  - |
    If a warp knew that 11 of its lanes have a value to keep, how many atomics would it need to reserve
    room for them all?
  - |
    A ballot tells every lane which lanes keep a value. `__popc` counts bits: all of them for the warp's
    total, and those below a lane for that lane's position.
  - |
    One lane adds the total to the counter, and a shuffle gives the old value to the others. All 32
    lanes must take part in the ballot and the shuffle, including those past `n`.
debrief: |
  The atomic returns the start of a range that belongs to this warp alone, and the ballot divides the
  range among its lanes. This is called a *warp-aggregated atomic*.

  The start must be the value that the atomic returned. Reading the counter again afterwards gives a
  value that other warps may have changed.

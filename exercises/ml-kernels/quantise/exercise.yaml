format: 1
title: Four-bit weights
form: kernel
fails_with: [global-race]
cause: update-not-atomic
cases:
  - name: 300 weights
    n: 300
    goals:
      - measure: reading_threads
        at_least: 150
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: seven weights, n: 7}
goals:
  - measure: busiest_thread_accesses
    at_most: 24
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "We store weights in four bits each. Every thread changes only the bits of its own weight, and takes
  care to keep the others. After quantising, about half of the weights still have the value that was in
  the buffer before."
hints:
  - |
    What is the smallest piece of memory that a thread can store?
  - |
    Two weights share a byte. Each thread loads the whole byte and stores the whole byte, so it writes
    back an old copy of its neighbour's bits.
  - |
    Let one thread write each byte. It can get the other four bits from the next lane with a shuffle, or
    quantise both weights itself. `n` can be odd.
debrief: |
  Races are about bytes, not bits. "Change only my bits" is a load and a store of the whole byte, and
  the neighbour's store can fall between them. Bit fields in a struct have the same problem.

  Different bytes are different locations, so threads may store neighbouring `char` or `half` values
  freely. For anything smaller, collect a whole byte or word in one thread, or use `atomicAnd` and
  `atomicOr`.

format: 1
title: Exact for small matrices only
form: kernel
fails_with: [shared-race]
cause: overwritten-too-soon
cases:
  - {name: 20x37 times 37x18, rows: 20, inner: 37, cols: 18}
  - {name: 16x16 times 16x16, rows: 16, inner: 16, cols: 16}
  - {name: 5x50 times 50x3, rows: 5, inner: 50, cols: 3}
goals:
  - measure: busiest_thread_accesses
    at_most: 500
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 24
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
  - measure: global_loads
    at_most: 9000
    message: There are too many loads from global memory. Keep sharing the loads through tiles.
story: |
  "My tiled matrix product is exact for 16x16 matrices. For larger ones a few elements are wrong,
  different ones each time, and more of them when the GPU is busy."
hints:
  - |
    What does the kernel do for a larger matrix that it never does for 16x16? Follow one fast thread and
    one slow thread through that.
  - |
    A thread that finishes its sum goes straight to the next round and stores into the tiles again. What
    are the slower threads doing at that moment?
  - |
    The barrier that you have says "the tiles are full". Something must also say "everyone has finished
    with them", unless the next round fills different tiles.
debrief: |
  A fast thread began the next round and overwrote tiles that slow threads were still multiplying. A
  16x16 product has only one round, so it could not show this.

  The second barrier can be the last statement of the loop's body or the first: both lie between one
  round's reads and the next round's writes. After the loop it is too late.

  Fast kernels often keep two pairs of tiles and use them in turn. Then one barrier a round is enough,
  because a tile is not written again until two rounds later, and the barrier of the round between
  protects it.

format: 1
title: Write a tiled product
task: write
form: kernel
fails_with: [wrong-result]
cases:
  - name: 20 and 11 points with 19 coordinates
    m: 20
    n: 11
    dims: 19
    goals:
      - measure: global_loads
        at_most: 2600
        message: There are too many loads from global memory. Share the loads within the block, through tiles in shared memory.
      - measure: writing_threads
        at_least: 110
        message: Too few threads write a result. Keep the work spread over the threads.
  - {name: 8 and 8 points with 8 coordinates, m: 8, n: 8, dims: 8}
  - name: 3 and 5 points with 1700 coordinates
    m: 3
    n: 5
    dims: 1700
    goals:
      - measure: busiest_thread_accesses
        at_most: 9000
        message: One thread does far more than its share. Keep the work spread over the threads.
goals:
  - measure: busiest_thread_accesses
    at_most: 200
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  Write `distances`. It has the shape of a matrix product, with a squared difference in place of each
  multiplication. Nearest-neighbour search spends most of its time in this kernel.

  The threads of a block must share their loads. Whole points may be too long for shared memory.
hints:
  - |
    A block makes an 8x8 tile of the result. Which points of `a` and of `b` does it need, and how many
    of its threads need each coordinate?
  - |
    Go through the coordinates eight at a time. In each round, every thread loads one value of `a` and
    one of `b` into two shared tiles. Store 0 for what lies outside the arrays.
  - |
    The tiles are filled, read, and filled again. Each of those two changes needs a barrier that all
    threads reach, including those that have no output.
debrief: |
  Each value is now loaded once for each block and used eight times. Matrix products, attention and
  nearest-neighbour search all get their speed from this pattern.

  A round needs two guarantees: the tiles are full before anyone reads them, and everyone has read them
  before they are filled again. Zeros in both tiles add nothing to a sum, so the inner loop needs no
  test at the edges.

format: 1
title: Write an asynchronous pipeline
task: write
form: kernel
fails_with: [wrong-result]
min_compute_capability: 8.0
cases:
  - name: five tiles
    tiles: 5
    goals:
      - measure: overlapped_async_copies
        at_least: 24
        message: Too few copies are in flight while the block computes. Start the next tile's copy before you use this tile.
      - measure: shared_loads
        at_least: 24
        message: Too little of what the copies bring is read. Compute from the copy in shared memory.
      - measure: global_loads
        at_most: 6000
        message: There are too many loads from global memory. Load each element of x once, and share it.
      - measure: busiest_thread_accesses
        at_most: 600
        message: One thread does far more than its share. Keep the work spread over the threads.
  - {name: two tiles, tiles: 2}
  - {name: one tile, tiles: 1}
story: |
  Write `matrix_vector`. Every thread needs all of `x`, so the block brings it into shared memory, one
  tile at a time.

  Use asynchronous copies, and keep the next tile in flight while the block computes with this one. The
  matrix can be read directly from global memory.
hints:
  - |
    Sketch three rounds. In each, which buffer is being filled, and which is being read?
  - |
    Start tile 0 before the loop. In each round, start the next tile if there is one, commit, and wait
    for all but the newest group.
  - |
    A wait covers only the caller's own copies, so a barrier must follow it. Another barrier must
    separate reading a buffer from starting the next copy into it.
debrief: |
  This is the main loop of every fast matrix kernel since Ampere: start, commit, wait, barrier, compute,
  barrier. More stages only change the number in the wait.

  Three details decide whether it is right. The barrier comes after the wait. The last round commits an
  empty group, so that the wait still covers the last tile. And a copy counts as a write from the moment
  that it starts.

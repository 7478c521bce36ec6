format: 1
title: Write a reduction
task: write
form: kernel
fails_with: [wrong-result]
cases:
  - name: three rows of 500
    rows: 3
    width: 500
    low: -40
    high: 40
    goals:
      - measure: reading_threads
        at_least: 300
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: two rows of 37 negative scores, rows: 2, width: 37, low: -99, high: -90}
  - {name: rows of one, rows: 2, width: 1, low: -5, high: 5}
  - {name: a rising and a falling row, rows: 2, width: 128, low: 0, high: 0, slope: 3}
  - {name: a row of INT_MIN, rows: 1, width: 40, low: -2147483648, high: -2147483648}
goals:
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 2
    message: The block passes more than two barriers. Combine values within each warp first, which needs none.
  - measure: shared_atomics
    at_most: 32
    message: Many threads take turns at an atomic. Combine values within each warp first.
  - measure: global_atomics
    at_most: 32
    message: Many threads take turns at an atomic. Combine values within each warp first.
story: |
  Write `arg_max`, which finds the position of the highest score in each row. A language model does this
  to choose its next token.

  All 128 threads must share the reading. You may use two block barriers. If you use atomics, combine
  the values within each warp first. No thread may access shared or global memory more than 40 times; the
  rows here have at most 500 scores.
hints:
  - |
    Work in three levels: each thread alone, then each warp, then the block. What must a thread remember
    about its best score so far?
  - |
    Shuffles combine the 32 candidates of a warp with no barrier. Move the score and its position
    together, and use the same rule for equal scores at every level.
  - |
    One lane of each warp stores the warp's candidate in shared memory. After one barrier, one thread
    can compare the four. A thread with no score must still take part in the shuffles, with a candidate
    that cannot win.
debrief: |
  Thread, warp, block: nearly every fast reduction has these three levels, and only the last needs a
  barrier.

  The rule that combines two candidates must give the same winner in any order. "Higher score, or else
  lower position" does. With "higher score" alone, the winner among equal scores depends on which lane
  held which.

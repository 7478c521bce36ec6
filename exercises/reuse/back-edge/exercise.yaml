format: 1
title: The 30x34 block that changes its answer
form: kernel
fails_with: [shared-race]
cause: overwritten-too-soon
tolerance: {absolute: 2e-3, relative: 2e-3}
cases:
  - name: ten rounds in a 30x34 block
    cols: 30
    rows: 34
    rounds: 10
    goals:
      - measure: reading_threads
        at_least: 510
        message: Too few threads read the input. Keep one thread for each element of the matrix.
  - {name: three rounds in a 7x9 block, cols: 7, rows: 9, rounds: 3}
  - {name: one round in a 5x5 block, cols: 5, rows: 5, rounds: 1}
goals:
  - measure: busiest_thread_accesses
    at_most: 3000
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 250
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "Now I multiply, normalise and repeat ten times, all in one block of 30x34 threads. Identical calls
  give different answers. Under the memory checker, the answer is right. With one round it is right."
hints:
  - |
    One round is right and two are not. Write the body of the loop out twice, and check each pair of
    neighbouring stages.
  - |
    Follow one thread from the last line of a round to the first line of the next. Which elements of
    `part` do other threads still need at that point?
  - |
    The last stage reads `part`, so it needs a barrier after it like every other stage. Or keep the row
    sums somewhere that the next round does not overwrite at once.
debrief: |
  Every stage had a barrier after it except the last. The path from the bottom of a loop to its top is
  called its *back edge*, and it is easy to miss because it is not written down. The first thread of a
  row stored its next product over the row's sum while others had not read it yet.

  `mean` needs nothing more. It is written again only after several barriers of the next round.

  The memory checker changes the timing, and that hid the bug. A right result under a tool shows only
  that this one order of the threads was harmless.

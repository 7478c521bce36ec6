format: 1
title: Write a scan in one launch
task: write
form: kernel
fails_with: [wrong-result]
cases:
  - name: 150 values
    n: 150
    goals:
      - measure: writing_threads
        at_least: 100
        message: Too few threads write a result. Keep the work spread over the threads.
  - {name: 20 values, n: 20}
  - name: more blocks than fit at once
    n: 10600
    goals:
      - measure: busiest_block_accesses
        at_most: 2000
        message: A block reads the values of many other blocks. Let each block publish its sum for the others.
goals:
  - measure: busiest_block_accesses
    at_most: 200
    message: A block reads the values of other blocks. Let each block publish its sum for the others.
story: |
  Write `scan`: running totals over a long array, in one ordinary launch. Each block scans a tile of 32
  values, and must add the total of all tiles before it, which other blocks compute.

  The grid can be larger than the GPU holds at once. A block may read only its own tile of the input.
hints:
  - |
    Two questions come first. Which tiles may a block safely wait for? And how does it know that a
    published total is there, when 0 is a possible total?
  - |
    Take the tile number from a ticket, so that all earlier tiles belong to running blocks. Pack a state
    and a value in one 64-bit word, so that one atomic publishes both and no fence is needed.
  - |
    Publish your tile's own sum at once. Then walk back over earlier tiles, adding their own sums, until
    you meet one that has published its running total. Publish yours in the same way.
debrief: |
  This is *decoupled look-back*, the algorithm inside CUB's device-wide scan. Waiting only for the
  running total of the tile before is right too, but then the blocks finish strictly one after another.
  Publishing each tile's own sum early lets a block get past neighbours that are still looking back.

  It rests on two earlier ideas: a ticket makes the waiting safe, and a value that travels in the same
  word as its flag cannot arrive later than the flag.

format: 1
title: Row sums that read whole sectors
form: kernel
fails_with: [global-race]
cause: update-not-atomic
cases:
  - name: 32 rows of 256
    rows: 32
    cols: 256
    goals:
      - measure: global_sectors
        at_most: 1500
        message: The warps access too many sectors. Let the lanes of a warp read neighbouring elements at the same time.
  - {name: 11 rows of 45, rows: 11, cols: 45}
  - {name: 3 rows of 5, rows: 3, cols: 5}
story: |
  "Each sum comes out as the sum of a few of its row's elements. My first version had one thread for each
  row. It was right, but it was several times slower, so I do not want it back."

  The first case's matrix fills 1,024 sectors. Make the sums right, and access at most 1,500 sectors.
hints:
  - |
    How many threads run the last line with the same `row`? What does each of them read and write there?
  - |
    The loop is good as it is: in each round the 32 lanes read 32 neighbouring elements, which fill 4
    sectors. Only the step that combines the 32 partial sums has to change.
  - |
    All the partial sums of a row are in one warp. `__shfl_down_sync` can combine them, so that one lane
    stores the result. An atomic operation works too.
debrief: |
  The 32 lanes of a warp all read `sums[row]`, added their own part and wrote it back, so updates were lost.

  One thread for each row has no race, because no two threads share a sum. But neighbouring lanes then read
  addresses that are a whole row apart, and each lane needs a sector of its own for its 4 bytes. That is 8
  times as many sector accesses. Giving each lane a run of neighbouring columns has the same cost.

  What counts is what the lanes of a warp access in the *same* instruction, and not what one thread accesses
  over time. Keep neighbouring lanes on neighbouring addresses, and combine their results afterwards.

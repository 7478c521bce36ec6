format: 1
title: More than nine hits in nine cells
form: kernel
driver: ../../barriers/neighbour-hits/driver.cu
fails_with: [out-of-bounds]
cause: index-out-of-range
cases:
  - {name: one patch, patches: 1, threshold: 170, margin: 0}
  - {name: three patches, patches: 3, threshold: 128, margin: 0}
  - {name: two patches with few hits, patches: 2, threshold: 235, margin: 0}
goals:
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 16
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
  - measure: global_loads
    at_most: 4000
    message: The image is read many times. Read each pixel once, and share what you found.
story: |
  "We now count reflections around every cell of a patch. Since that change, neighbours disagree again,
  and some count more than nine hits. I have checked the barriers three times."
hints:
  - |
    Look at where in the patch the wrong counts are. Which elements does one of those threads add up?
  - |
    The table has four edges. Two of them are at the ends of the array. What does `cell - 1` name when
    `x` is 0 and `y` is 5?
  - |
    Decide whether a neighbour exists from its column and row, before they are folded into one index. Or
    give the table a border of empty cells.
debrief: |
  Along the top and bottom, the window left the array and read whatever lay beside it in shared memory.
  Along the sides it stayed inside the array and read the far end of another row, which no bounds check
  can see. That is why testing only `0 <= index < 256` removes the finding and leaves the result wrong.

  Clamping to the edge counts border cells twice. Testing the column and the row is right. So is an
  18x18 table with a border of zeros, which uses a little more memory and needs no test in the loop.

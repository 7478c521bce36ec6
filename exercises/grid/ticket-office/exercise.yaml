format: 1
title: The last seats
task: schedule
form: kernel
fails_with: [wrong-result]
cases:
  - {name: three groups and five seats, groups: 3, seats: 5}
  - {name: 12 groups and 21 seats, groups: 12, seats: 21}
  - name: room for everyone
    groups: 6
    seats: 40
    goals:
      - measure: working_blocks
        at_least: 6
        message: Too few blocks share the work. Keep one block for each group.
goals:
  - measure: busiest_block_accesses
    at_most: 80
    message: One block does far more than its share. Keep the work spread over the blocks.
story: |
  "A group gets its seats only if there are enough left. Last night we sold more seats than the theatre
  has, and the counter was below zero."

  Choose an order of the three blocks that sells too many seats. Then fix the kernel.
hints:
  - |
    Two groups want four seats each, and there are five. What must each of them see in order to go
    ahead?
  - |
    Both blocks can read the counter before either changes it. The subtraction must happen only if the
    counter still has the value that the decision was based on.
  - |
    `atomicCAS(p, expected, v)` stores only if `*p` is still `expected`, and returns what it found. If
    it found something else, decide again with that value.
debrief: |
  A compare-and-swap loop makes any update of one word indivisible: read, compute, store if nothing has
  changed, and otherwise try again. A failed attempt means that another thread succeeded, so the program
  as a whole always makes progress.

  Subtracting first and giving the seats back looks simpler. It never sells too many, but the counter is
  too low for a moment, and a small group that would fit can be refused.

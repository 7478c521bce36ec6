format: 1
title: The second meeting
task: schedule
form: kernel
fails_with: [deadlock]
cause: polled-word-overwritten
cases:
  - {name: two blocks and two rounds, blocks: 2, rounds: 2}
  - name: four blocks and three rounds
    blocks: 4
    rounds: 3
    goals:
      - measure: writing_threads
        at_least: 4
        message: Too few threads write a result. Keep the work spread over the threads.
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Our blocks meet after every round. The launch is cooperative, so all of them are running. One round
  always works. With more rounds, the kernel sometimes never ends."

  Choose an order of the two blocks in which both wait for ever. Then fix the kernel.
hints:
  - |
    Let block 0 arrive first and start to wait. Then run only block 1, for as long as it can go. Watch
    the counter.
  - |
    The counter is 0 only for a moment. If the last block arrives at the next meeting before a waiting
    block has looked, the waiting block misses the signal.
  - |
    Wait for something that stays true. A counter that is never reset does: meeting number k is complete
    once it has reached k times the number of blocks.
debrief: |
  The counter had two jobs: counting arrivals, and telling the waiting blocks to go. A fast block began
  to count for the next meeting, and so removed the signal before the slow block had seen it.

  A barrier that is used again needs a signal that lasts until everyone has seen it: a count that only
  grows, or a separate *generation* number that the last block advances. The test must be `<` and not
  `!=`, because a fast block can move the count past the target. `grid.sync()` does all of this for you.

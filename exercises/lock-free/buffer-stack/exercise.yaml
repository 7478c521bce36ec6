format: 1
title: One buffer with two owners
task: schedule
form: kernel
fails_with: [wrong-result]
cases:
  - {name: two blocks and four buffers, blocks: 2, buffers: 4}
  - {name: three blocks and six buffers, blocks: 3, buffers: 6}
story: |
  "Free buffers are kept on a stack, and every change to it is one compare-and-swap. After some hours, a
  buffer that is in use turns up on the stack again, and two jobs write into it."

  Choose an order of the two blocks that does this. Then fix the kernel.
hints:
  - |
    Stop block 0 just before its compare-and-swap. It has read two things. Can block 1 make one of them
    untrue while the other looks the same?
  - |
    Block 1 takes buffers 0 and 1, and gives 0 back. The top is 0 again, so block 0's compare-and-swap
    succeeds, and installs the `next` that it read long ago.
  - |
    Make the word differ after every change, even when the same buffer is on top. Its high 16 bits are
    free for a count.
debrief: |
  This is the *ABA problem*. The top was A, then B, then A again. A compare-and-swap tests that a word
  has the same value, not that nothing has happened.

  A count in the same word makes each state different, so the stale attempt fails and reads `next`
  again. The count can wrap round, so real code uses a 64-bit word with 32 bits for it. Reading the top
  a second time does not help: it looks the same then too.

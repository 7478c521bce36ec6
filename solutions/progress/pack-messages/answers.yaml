format: 1
right:
  - name: counter-that-resets
    why: >-
      `atomicInc` hands out the messages in the order that blocks start, and wraps to 0 only after the
      last one.
    edits:
      - find: "= blockIdx.x;"
        replace: "= atomicInc((unsigned *)spare, gridDim.x - 1);"
wrong:
  - name: sleep
    why: A sleeping block keeps its place on the SM, so the block that it waits for still cannot start.
    fails_with: [deadlock]
    edits:
      - find: "        while (mine > 0"
        through: "1], 0);"
        replace: |2-
                  while (mine > 0 && end_before == 0) {
                      __nanosleep(200);
                      end_before = atomicAdd(&ends[mine - 1], 0);
                  }
  - name: reverse-the-blocks
    why: This relies on blocks starting from the last to the first, which CUDA does not promise either.
    fails_with: [deadlock]
    edits:
      - find: "= blockIdx.x;"
        replace: "= gridDim.x - 1 - blockIdx.x;"
  - name: add-up-the-lengths
    why: >-
      No block waits, but each adds up the lengths of all messages before its own, so the work grows
      with the square of n.
    fails_with: [goal-missed]
    edits:
      - find: "        while (mine > 0"
        through: "lengths[mine]);"
        replace: |2-
                  for (int m = 0; m < mine; m++)
                      end_before += lengths[m];
  - name: look-back-without-waiting
    why: >-
      No block waits, and the result is right. But a block that starts before the earlier ones adds up
      all their lengths, which is more than the 150 accesses that it may make.
    fails_with: [goal-missed]
    edits:
      - find: "        while (mine > 0"
        through: "1], 0);"
        replace: |2-
                  for (int m = mine - 1; m >= 0; m--) {
                      int end = atomicAdd(&ends[m], 0);
                      end_before += end ? end : lengths[m];
                      if (end)
                          break;
                  }

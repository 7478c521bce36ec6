format: 1
right:
  - name: the-holder-writes
    why: >-
      The lane that holds the winner is the only one that ever reads that element, so nothing passes
      between lanes in memory.
    edits:
      - find: "lane == 0"
        replace: "lane == holder"
wrong:
  - name: after-the-write-only
    why: >-
      Nothing orders the holder's read in this round before lane 0's write. The shuffles in between do
      not order memory.
    fails_with: [shared-race]
    edits:
      - find: "        if (__all_sync"
        replace: |2-
                  __syncwarp();
                  if (__all_sync
  - name: volatile
    why: "`volatile` makes each load happen, but does not order one lane's write with another lane's read."
    fails_with: [shared-race]
    edits:
      - find: "    int *score ="
        replace: "    volatile int *score ="

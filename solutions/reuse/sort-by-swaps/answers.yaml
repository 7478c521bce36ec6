format: 1
right:
  - name: one-thread-for-each-pair
    why: Within a round, only the left thread of a pair touches the pair's two elements.
    edits:
      - find: "        int mine = value[t];"
        through: "max(mine, theirs);"
        replace: |2-
                  if (t < partner) {
                      int mine = value[t], theirs = value[partner];
                      value[t] = min(mine, theirs);
                      value[partner] = max(mine, theirs);
                  }
wrong:
  - name: barrier-between-the-reads
    why: The read of the partner's element and the partner's write are still between the same two barriers.
    fails_with: [shared-race]
    edits:
      - find: "        int theirs"
        replace: |2-
                  __syncthreads();
                  int theirs
  - name: store-only-when-changed
    why: When a pair is out of order both threads store, and one can do so before the other has read.
    fails_with: [shared-race]
    edits:
      - find: "        value[t] = t < partner"
        through: "max(mine, theirs);"
        replace: |2-
                  if ((t < partner) == (mine > theirs))
                      value[t] = theirs;

format: 1
right:
  - name: wait-for-the-tile-before
    why: >-
      Each block waits for the running total of the tile before, whose block has already started. It is
      right, but slower.
    from: solution
    edits:
      - find: |2
                  atomicExch(&status[tile], OWN_SUM | unsigned(sum));
        replace: ""
wrong:
  - name: tile-from-block-index
    why: >-
      Blocks may start in any order, so the GPU can fill up with blocks that wait for one that has no
      room to start.
    from: solution
    fails_with: [deadlock]
    edits:
      - find: "atomicAdd(counter, 1)"
        replace: "blockIdx.x"
  - name: sum-without-a-state
    why: >-
      A tile whose running total is 0 looks as if it had published nothing, so the next block waits for
      ever.
    from: solution
    fails_with: [deadlock]
    edits:
      - find: "        atomicExch(&status[tile], OWN_SUM"
        through: "before + sum));"
        replace: |2-
                  while (tile > 0 && before == 0)
                      before = int(atomicOr(&status[tile - 1], 0));
                  atomicExch(&status[tile], unsigned(before + sum));

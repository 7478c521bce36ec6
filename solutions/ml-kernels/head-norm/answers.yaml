format: 1
right:
  - name: shuffle
    why: The halves are exchanged between registers, so no thread reads memory that another one writes.
    edits:
      - find: "        row[rank] = x"
        through: "% HEAD];"
        replace: |2-
                  x *= rsqrtf(squares);
                  values[head * HEAD + rank] = tile.shfl_xor(x, HEAD / 2);
      - find: "    __shared__ float staged"
        through: |
          ;
        replace: ""
      - find: "    float *row ="
        through: |
          ;
        replace: ""
wrong:
  - name: own-row-only
    why: >-
      A fast thread stages the next head while its partner still reads this one. The shuffles in between
      do not order memory.
    fails_with: [shared-race]
    edits:
      - find: "threadIdx.x / 32"
        replace: "threadIdx.x / HEAD"
  - name: second-sync-only
    why: Two tiles still write the same row of `staged`.
    fails_with: [shared-race]
    edits:
      - find: "% HEAD];"
        replace: |-
          % HEAD];
                  tile.sync();

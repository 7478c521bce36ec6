format: 1
right:
  - name: storage-for-each-call
    why: The two calls no longer share any memory, so they need no barrier between them.
    edits:
      - find: "TempStorage storage;"
        replace: "TempStorage storage, more_storage;"
      - find: "Reduce(storage).Sum(squares)"
        replace: "Reduce(more_storage).Sum(squares)"
wrong:
  - name: warp-barrier
    why: >-
      Thread 0 reads what the other warps stored, and `__syncwarp()` does not make those warps wait for
      it.
    fails_with: [shared-race]
    edits:
      - find: "    squares = Reduce"
        replace: |2-
              __syncwarp();
              squares = Reduce
  - name: barrier-after-both
    why: The two uses of `storage` still follow each other with no barrier between them.
    fails_with: [shared-race]
    edits:
      - find: "Sum(squares);"
        replace: |-
          Sum(squares);
              __syncthreads();

format: 1
right:
  - name: count-only-the-returns
    why: >-
      A buffer can come back to the top only through `give_back`, so counting there is enough if `take`
      keeps the count.
    edits:
      - find: "old, below)"
        replace: "old, (old & ~BUFFER) | below)"
      - find: "old, buffer)"
        replace: "old, (old | BUFFER) + 1 + buffer)"
wrong:
  - name: look-again
    why: The top can change and change back after the second look, and before it too.
    fails_with: [wrong-result]
    edits:
      - find: "if (atomicCAS(top, old, below) == old)"
        replace: "if (atomicOr(top, 0) == old && atomicCAS(top, old, below) == old)"
  - name: count-is-cleared
    why: "`give_back` stores a word whose high bits are 0, so the top can return to exactly its first value."
    fails_with: [wrong-result]
    edits:
      - find: "old, below)"
        replace: "old, (old | BUFFER) + 1 + below)"

format: 1
right:
  - name: strongest-order
    why: >-
      With sequentially consistent accesses, all threads see them in one order, and the test for an even
      version does the rest.
    edits:
      - find: "memory_order_relaxed"
        replace: "memory_order_seq_cst"
      - find: "RELAXED"
        replace: "ORDER"
        all: true
      - find: "before == after"
        replace: "before == after && before % 2 == 0"
wrong:
  - name: even-version-only
    why: >-
      The accesses are still relaxed, so a reader can see the final version together with an old
      coordinate.
    fails_with: [wrong-result]
    edits:
      - find: "before == after"
        replace: "before == after && before % 2 == 0"
  - name: fences-only
    why: >-
      A reader that runs wholly between the writer's two coordinate stores sees the same odd version
      twice, and accepts it.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: " && before % 2 == 0"
        replace: ""

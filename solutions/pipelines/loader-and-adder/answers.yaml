format: 1
right:
  - name: loader-waits-too
    why: >-
      The loader now waits until the adder reaches this tile, by which time the adder has finished with
      the other buffer.
    edits:
      - find: "            arrive(FULL"
        replace: "            arrive_and_wait(FULL"
wrong:
  - name: signal-before-reading
    why: The adder says that the buffer is empty before it has read it.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2
                      sum += buffers[slot][lane] * buffers[slot][31 - lane];
        replace: ""
      - find: "arrive(EMPTY + slot);"
        replace: |-
          arrive(EMPTY + slot);
                      sum += buffers[slot][lane] * buffers[slot][31 - lane];
  - name: wait-from-the-first-tile
    why: Before the first tile the loader waits for an empty signal, while the adder waits for a full one.
    from: solution
    fails_with: [deadlock]
    edits:
      - find: |2-
                      if (tile >= 2)
                          arrive_and
        replace: "            arrive_and"

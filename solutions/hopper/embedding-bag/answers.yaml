format: 1
right:
  - name: announce-afterwards
    why: >-
      The bytes are counted as the copies are started. Copies that finish early cannot end the phase, because
      its one arrival has not come yet.
    edits:
      - find: "        loaded.arrive_and_expect(sizeof rows);"
        through: "     loaded);"
        replace: |2-
                  int bytes = 0;
                  for (int i = 0; i < BAG; i++)
                      if (ids[i] != PADDING) {
                          bulk_load(rows[i], table + ids[i] * WIDTH, sizeof rows[i],
                                    loaded);
                          bytes += sizeof rows[i];
                      }
                  loaded.arrive_and_expect(bytes);
  - name: copy-a-row-for-the-padding
    why: Four rows are always copied, as announced. The sum leaves out the ones that stand for padding.
    edits:
      - find: |-
          if (ids[i] != PADDING)
                          bulk_load(
        through: "     loaded);"
        replace: |-
          bulk_load(rows[i], table + max(ids[i], 0) * WIDTH, sizeof rows[i],
                                loaded);
wrong:
  - name: block-barrier
    why: The kernel no longer hangs, but `__syncthreads()` does not wait for copies.
    fails_with: [shared-race]
    edits:
      - {find: "loaded.wait(0);", replace: "__syncthreads();"}
  - name: expect-one-row
    why: The phase can end after the first row, while the others are still in flight.
    from: solution
    fails_with: [shared-race]
    edits:
      - {find: "count * sizeof rows[0]", replace: "min(count, 1) * sizeof rows[0]"}

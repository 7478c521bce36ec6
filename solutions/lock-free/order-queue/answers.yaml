format: 1
right:
  - name: publish-in-slot-order
    why: >-
      The count of filled slots passes slot k only when the owner of slot k has written it, so it covers
      every slot below it.
    edits:
      - find: |2-
                  __threadfence();
              }
        replace: |2-
                  __threadfence();
                  while (atomicCAS(&spare[0], slot, slot + 1) != slot) {
                  }
              }
      - find: "atomicAdd(tail, 0)"
        replace: "atomicAdd(&spare[0], 0)"
wrong:
  - name: count-the-filled
    why: >-
      The count says how many slots are filled, but not which. Slot 1 can be counted while slot 0 is
      still being written.
    fails_with: [global-race]
    edits:
      - find: |2-
                  __threadfence();
              }
        replace: |2-
                  __threadfence();
                  atomicAdd(&spare[0], 1);
              }
      - find: "atomicAdd(tail, 0)"
        replace: "atomicAdd(&spare[0], 0)"
  - name: write-then-advance
    why: Two customers can read the same `tail` and write the same slot before either advances it.
    fails_with: [global-race]
    edits:
      - find: "        int slot = atomicAdd(tail, 1);"
        through: "__threadfence();"
        replace: |2-
                  slots[atomicAdd(tail, 0)] = order;
                  __threadfence();
                  atomicAdd(tail, 1);

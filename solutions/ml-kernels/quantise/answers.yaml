format: 1
right:
  - name: shuffle
    why: All lanes take part in the shuffle, and only the even lane of each pair touches the byte.
    edits:
      - find: "    if (i >= n)"
        through: "step) << shift;"
        replace: |2-
              unsigned code = i < n ? encode(weights[i], step) : 0;
              unsigned next = __shfl_down_sync(0xffffffff, code, 1);
              if (i < n && i % 2 == 0)
                  packed[i / 2] = (i + 1 < n ? next << 4 : packed[i / 2] & 0xf0) | code;
  - name: atomics-on-words
    why: >-
      Each atomic changes only this weight's four bits, with no gap between its load and its store.
      `packed` is aligned and padded, so every word lies inside it.
    edits:
      - find: "    int shift ="
        through: "step) << shift;"
        replace: |2-
              unsigned *word = reinterpret_cast<unsigned *>(packed) + i / 8;
              int shift = i % 8 * 4;
              atomicAnd(word, ~(0xfu << shift));
              atomicOr(word, encode(weights[i], step) << shift);
wrong:
  - name: clear-then-set
    why: "`&=` and `|=` are each a load and a store of the whole byte, which two threads share."
    fails_with: [global-race]
    edits:
      - find: "    unsigned others"
        through: "step) << shift;"
        replace: |2-
              packed[i / 2] &= ~(0xf << shift);
              packed[i / 2] |= encode(weights[i], step) << shift;
  - name: odd-count-forgotten
    why: When n is odd, the last four bits are cleared, but they must keep their old value.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "packed[i / 2] >> 4"
        replace: "0"

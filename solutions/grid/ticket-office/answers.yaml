format: 1
right:
  - name: start-from-a-guess
    why: >-
      The first value is only a guess. If it is wrong, the compare-and-swap fails and returns the real
      one.
    from: solution
    edits:
      - find: "atomicAdd(seats, 0)"
        replace: "want"
wrong:
  - name: one-attempt
    why: A group whose compare-and-swap fails is refused, even if enough seats are left.
    fails_with: [wrong-result]
    edits:
      - find: "    if (left >= want)"
        through: "= left >= want;"
        replace: |2-
              granted[group] =
                  left >= want && atomicCAS(seats, left, left - want) == left;
  - name: subtract-and-give-back
    why: >-
      While a large group's seats are subtracted and not yet given back, a small group that would fit is
      refused.
    fails_with: [wrong-result]
    edits:
      - find: "    int left ="
        through: "atomicSub(seats, want);"
        replace: |2-
              int left = atomicSub(seats, want);
              if (left < want)
                  atomicAdd(seats, want);

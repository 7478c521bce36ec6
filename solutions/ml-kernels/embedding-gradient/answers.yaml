format: 1
right:
  - name: built-in-atomic
    why: "`atomicAdd` on a bf16 value does the load, the addition and the store as one step."
    edits:
      - find: "    size_t address"
        through: "!= expected);"
        replace: "    atomicAdd(target, __float2bfloat16(amount));"
wrong:
  - name: fence-in-the-loop
    why: The sum is still computed once, from the first value read. A fence does not compute it again.
    fails_with: [wrong-result]
    edits:
      - find: "        expected = found;"
        replace: |2-
                  __threadfence();
                  expected = found;
  - name: plain-addition
    why: Tokens with the same word add to the same elements, and a plain `+=` loses updates.
    fails_with: [global-race]
    edits:
      - find: "    size_t address"
        through: "!= expected);"
        replace: "    *target += __float2bfloat16(amount);"

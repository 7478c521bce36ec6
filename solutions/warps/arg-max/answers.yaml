format: 1
right:
  - name: shuffle-down
    why: With `__shfl_down_sync` only lane 0 ends with the warp's best candidate, and only lane 0 stores it.
    from: solution
    edits:
      - find: "__shfl_xor_sync"
        replace: "__shfl_down_sync"
        all: true
wrong:
  - name: no-rule-for-ties
    why: Among equal scores, the one in the lowest thread wins, and that need not be the lowest position.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "b.x > a.x || (b.x == a.x && b.y < a.y)"
        replace: "b.x > a.x"
  - name: warp-barrier
    why: Thread 0 reads what the other three warps stored, and `__syncwarp()` does not wait for them.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: "__syncthreads"
        replace: "__syncwarp"
  - name: start-from-zero
    why: In a row of negative scores, the starting candidate beats every real one.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "{INT_MIN, INT_MAX}"
        replace: "{0, 0}"

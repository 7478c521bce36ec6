format: 1
right:
  - name: generation-number
    why: >-
      The signal is a second word that only grows. The last block resets the count before it gives that
      signal.
    edits:
      - find: "    if (atomicAdd(&counters[0], 1)"
        through: "!= 0) {"
        replace: |2-
              if (atomicAdd(&counters[0], 1) == blocks - 1) {
                  atomicExch(&counters[0], 0);
                  __threadfence();
                  atomicExch(&counters[1], meeting);
              }
              while (atomicAdd(&counters[1], 0) < meeting) {
wrong:
  - name: wait-for-the-exact-count
    why: >-
      A fast block can arrive at the next meeting and move the count past the value that a slow block
      waits for.
    from: solution
    fails_with: [deadlock]
    edits:
      - find: "< meeting * blocks"
        replace: "!= meeting * blocks"
  - name: never-reset
    why: From the second meeting on, the count is already high enough, so no block waits.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "< meeting * blocks"
        replace: "< blocks"

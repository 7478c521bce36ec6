format: 1
right:
  - name: sleep-while-waiting
    why: >-
      The pause only reduces traffic. The order still comes from the two fences and the atomics on
      `serving`.
    from: solution
    edits:
      - find: |-
          != ticket) {
              }
        replace: |-
          != ticket)
                  __nanosleep(100);
wrong:
  - name: fence-after-taking-a-number
    why: >-
      The acquire fence comes before the read that sees the previous holder leave, so it does not order
      that holder's writes.
    from: solution
    fails_with: [global-race]
    edits:
      - find: |-
          != ticket) {
              }
              __threadfence();
        replace: |-
          != ticket) {
              }
      - find: "next, 1);"
        replace: |-
          next, 1);
              __threadfence();
  - name: plain-increment
    why: >-
      Only the holder writes `serving`, but waiting threads read it at the same time, so the write must
      be atomic.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "atomicAdd(&ticket_lock->serving, 1);"
        replace: "ticket_lock->serving++;"

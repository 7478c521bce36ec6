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
  - name: number-only-when-free
    why: >-
      This keeps other threads out, but a thread gets a number only when the lock is free. Waiting
      threads have no place in a queue, so any of them can win, and `form_queue` never ends.
    from: solution
    fails_with: [deadlock]
    edits:
      - find: "    int ticket = atomicAdd"
        through: "!= ticket) {\n    }"
        replace: |2-
              int ticket;
              do
                  ticket = atomicAdd(&ticket_lock->serving, 0);
              while (atomicCAS(&ticket_lock->next, ticket, ticket + 1) != ticket);

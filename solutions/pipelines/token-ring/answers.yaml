format: 1
right:
  - name: wait-with-the-token
    why: >-
      The token names the phase that this thread arrived in, and the barrier after the set-up comes
      before every arrival.
    edits:
      - find: "(&passed, n);"
        replace: |-
          (&passed, n);
              __syncthreads();
      - find: "__mbarrier_arrive("
        replace: "__mbarrier_token_t token = __mbarrier_arrive("
      - find: "phase_has_ended(&passed, 0)"
        replace: "__mbarrier_test_wait(&passed, token)"
wrong:
  - name: set-up-only
    why: >-
      In round 1 the wait asks about phase 0, which has already ended, so threads read slots that are
      not filled yet.
    fails_with: [shared-race]
    edits:
      - find: "(&passed, n);"
        replace: |-
          (&passed, n);
              __syncthreads();
  - name: parity-only
    why: Other threads can still arrive at the barrier before thread 0 has set it up.
    fails_with: [shared-race]
    edits:
      - find: "(&passed, 0)"
        replace: "(&passed, round % 2)"

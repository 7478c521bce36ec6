format: 1
right:
  - name: barrier
    why: >-
      The barrier puts thread 0's read before every thread's overwrite. It orders global memory within
      the block too.
    edits:
      - find: |
          row[target];
        replace: |
          row[target];
              __syncthreads();
wrong:
  - name: read-it-first
    why: Reading earlier in the source does not make the thread that overwrites the element wait.
    fails_with: [global-race]
    edits:
      - find: |
          log_sums[token];
        replace: |
          log_sums[token], target_logit = row[target];
      - find: "log_sum - row[target]"
        replace: "log_sum - target_logit"
  - name: fence
    why: A fence orders thread 0's own accesses. It does not make the other threads wait for them.
    fails_with: [global-race]
    edits:
      - find: |
          row[target];
        replace: |
          row[target];
              __threadfence();

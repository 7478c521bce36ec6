format: 1
right:
  - name: one-lock-at-a-time
    edits:
      - find: |2-
              lock(&locks[from]);
              lock(&locks[to]);
        through: "unlock(&locks[from]);"
        replace: |2-
              lock(&locks[from]);
              balances[from] -= amounts[i];
              unlock(&locks[from]);
              lock(&locks[to]);
              balances[to] += amounts[i];
              unlock(&locks[to]);
  - name: no-locks
    edits:
      - find: |2-
              lock(&locks[from]);
              lock(&locks[to]);
        through: "unlock(&locks[from]);"
        replace: |2-
              atomicSub(&balances[from], amounts[i]);
              atomicAdd(&balances[to], amounts[i]);
wrong:
  - name: payee-first
    why: The order still depends on the transfer.
    fails_with: [deadlock]
    edits:
      - find: |2-
              lock(&locks[from]);
              lock(&locks[to]);
        replace: |2-
              lock(&locks[to]);
              lock(&locks[from]);
  - name: sleep
    why: Both threads still hold one lock each.
    fails_with: [deadlock]
    edits:
      - find: |2-
              lock(&locks[from]);
              lock(&locks[to]);
        replace: |2-
              lock(&locks[from]);
              __nanosleep(100 * i);
              lock(&locks[to]);
  - name: payer-only
    why: The payee's balance is unprotected.
    fails_with: [global-race]
    edits:
      - find: |2
              lock(&locks[to]);
        replace: ""
      - find: |2
              unlock(&locks[to]);
        replace: ""
  - name: one-big-lock
    why: Every transfer waits for every other.
    fails_with: [goal-missed]
    edits:
      - find: |2-
              lock(&locks[from]);
              lock(&locks[to]);
        replace: "    lock(locks);"
      - find: |2-
              unlock(&locks[to]);
              unlock(&locks[from]);
        replace: "    unlock(locks);"
  - name: one-thread
    why: Right and free of races, but no longer parallel.
    fails_with: [goal-missed]
    edits:
      - find: "    int i = blockIdx.x * blockDim.x + threadIdx.x;"
        through: "\n}"
        replace: |2-
              for (int i = 0; blockIdx.x == 0 && threadIdx.x == 0 && i < n; i++) {
                  balances[payers[i]] -= amounts[i];
                  balances[payees[i]] += amounts[i];
              }
          }

format: 1
right:
  - name: one-lock-at-a-time
    why: No thread waits for a lock while it holds another, so there can be no cycle of waits.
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
    why: >-
      Each balance is changed by one atomic, and nothing in this kernel needs both changes to happen
      together.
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
    why: Two opposite transfers still take the same two locks in opposite orders.
    fails_with: [deadlock]
    edits:
      - find: |2-
              lock(&locks[from]);
              lock(&locks[to]);
        replace: |2-
              lock(&locks[to]);
              lock(&locks[from]);
  - name: sleep
    why: Two opposite transfers can still each hold one lock and wait for the other.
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
    why: The payee's balance is changed without its lock.
    fails_with: [global-race]
    edits:
      - find: |2
              lock(&locks[to]);
        replace: ""
      - find: |2
              unlock(&locks[to]);
        replace: ""
  - name: one-big-lock
    why: The result is right, but every transfer waits for every other.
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
    why: The result is right and there is no race, but one thread does all the work.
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
  - name: one-lock-round-all
    why: The deadlock is gone, but every transfer now waits for the same outer lock.
    fails_with: [goal-missed]
    edits:
      - find: "// Each thread moves"
        replace: |-
          __device__ int bank_lock;

          // Each thread moves
      - find: "    lock(&locks[from]);"
        replace: |2-
              lock(&bank_lock);
              lock(&locks[from]);
      - find: "    unlock(&locks[from]);"
        replace: |2-
              unlock(&locks[from]);
              unlock(&bank_lock);

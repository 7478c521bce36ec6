format: 1
right:
  - name: bins-for-each-block
    edits:
      - find: "    int i = blockIdx.x * blockDim.x + threadIdx.x;"
        through: "\n}"
        replace: |2-
              __shared__ int local[12];
              int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
              if (t < 12)
                  local[t] = 0;
              __syncthreads();
              if (i < n)
                  atomicAdd(&local[ages[i] / 10], 1);
              __syncthreads();
              if (t < 12)
                  atomicAdd(&bins[t], local[t]);
          }
  - name: compare-and-swap
    edits:
      - find: "        bins[ages[i] / 10] += 1;"
        replace: |2-
                  for (int guess = 0, seen; (seen = atomicCAS(&bins[ages[i] / 10], guess, guess + 1)) != guess;)
                      guess = seen;
wrong:
  - name: atomic-store
    why: The load is still separate.
    fails_with: [global-race]
    edits:
      - find: "bins[ages[i] / 10] += 1;"
        replace: "atomicExch(&bins[ages[i] / 10], bins[ages[i] / 10] + 1);"
  - name: take-turns-in-the-block
    why: Other blocks do not take part in the turns.
    fails_with: [global-race]
    edits:
      - find: "    if (i < n)"
        through: "bins[ages[i] / 10] += 1;"
        replace: |2-
              for (int turn = 0; turn < blockDim.x; turn++) {
                  if (turn == threadIdx.x && i < n)
                      bins[ages[i] / 10] += 1;
                  __syncthreads();
              }
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [global-race]
    edits:
      - find: "        bins[ages[i] / 10] += 1;"
        replace: |2-
                  bins[ages[i] / 10] += 1;
              __threadfence();
  - name: volatile
    why: volatile makes each access happen, but in no particular order.
    fails_with: [global-race]
    edits:
      - find: "int *bins"
        replace: "volatile int *bins"
  - name: one-thread
    why: Right and free of races, but no longer parallel.
    fails_with: [goal-missed]
    edits:
      - find: "    int i = blockIdx.x * blockDim.x + threadIdx.x;"
        through: "\n}"
        replace: |2-
              for (int i = 0; blockIdx.x == 0 && threadIdx.x == 0 && i < n; i++)
                  bins[ages[i] / 10] += 1;
          }
  - name: empty
    why: No accesses, so no race, and no result either.
    fails_with: [wrong-result]
    edits:
      - find: "    int i = blockIdx.x * blockDim.x + threadIdx.x;"
        through: "\n}"
        replace: "}"
  - name: one-block
    why: Block 0 counts everyone.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "if (i < n)"
        replace: "for (; blockIdx.x == 0 && i < n; i += blockDim.x)"

format: 1
right:
  - name: bins-for-each-block
    why: Both additions are atomic, and barriers separate clearing, counting and merging.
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
    why: The new count is stored only if the bin still holds the value that it was computed from.
    edits:
      - find: |2
                  bins[ages[i] / 10] += 1;
        replace: |2
                  for (int guess = 0, seen; (seen = atomicCAS(&bins[ages[i] / 10], guess,
                                                              guess + 1)) != guess;)
                      guess = seen;
wrong:
  - name: atomic-store
    why: Only the store is atomic. Two threads can still load the same count first.
    fails_with: [global-race]
    edits:
      - find: "bins[ages[i] / 10] += 1;"
        replace: "atomicExch(&bins[ages[i] / 10], bins[ages[i] / 10] + 1);"
  - name: take-turns-in-the-block
    why: Threads of one block take turns, but different blocks still update a bin at the same time.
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
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [global-race]
    edits:
      - find: "        bins[ages[i] / 10] += 1;"
        replace: |2-
                  bins[ages[i] / 10] += 1;
              __threadfence();
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [global-race]
    edits:
      - find: "int *bins"
        replace: "volatile int *bins"
  - name: one-thread
    why: The result is right and there is no race, but one thread does all the work.
    fails_with: [goal-missed]
    edits:
      - find: "    int i = blockIdx.x * blockDim.x + threadIdx.x;"
        through: "\n}"
        replace: |2-
              for (int i = 0; blockIdx.x == 0 && threadIdx.x == 0 && i < n; i++)
                  bins[ages[i] / 10] += 1;
          }
  - name: empty
    why: The kernel does nothing, so the bins stay at zero.
    fails_with: [wrong-result]
    edits:
      - find: "    int i = blockIdx.x * blockDim.x + threadIdx.x;"
        through: "\n}"
        replace: "}"
  - name: one-block
    why: The result is right, but block 0 counts everyone.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "if (i < n)"
        replace: "for (; blockIdx.x == 0 && i < n; i += blockDim.x)"

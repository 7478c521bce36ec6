format: 1
right:
  - name: each-thread-sums-its-own
    from: solution
    edits:
      - find: |2-
              if (t < BINS)
                  bins[t] = totals[t];
              for (int step = 1; step < BINS; step *= 2) {
                  __syncthreads();
                  int before = t < BINS && t >= step ? bins[t - step] : 0;
                  __syncthreads();
                  if (t < BINS)
                      bins[t] += before;
              }
        replace: |2-
              if (t < BINS) {
                  int sum = 0;
                  for (int bin = 0; bin <= t; bin++)
                      sum += totals[bin];
                  bins[t] = sum;
              }
wrong:
  - name: bins-not-cleared-in-time
    why: The first fault is left.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2-
              if (t < BINS)
                  bins[t] = 0;
              __syncthreads();
        replace: |2-
              if (t < BINS)
                  bins[t] = 0;
  - name: ticket-too-soon
    why: The block's additions are not ordered before its ticket.
    from: solution
    fails_with: [global-race]
    edits:
      - find: |2-
                  atomicAdd(&totals[t], bins[t]);
              __syncthreads();
        replace: "        atomicAdd(&totals[t], bins[t]);"
  - name: fences-in-other-threads
    why: A fence pairs only with an atomic of its own thread, and the ticket has none beside it.
    from: solution
    fails_with: [global-race]
    edits:
      - find: |2-
                  atomicAdd(&totals[t], bins[t]);
              __syncthreads();
        replace: |2-
                  atomicAdd(&totals[t], bins[t]);
              __threadfence();
              __syncthreads();
      - find: "    if (t == 0) {"
        through: "}"
        replace: |2-
              if (t == 0)
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
      - find: "        return;"
        replace: |2-
                  return;
              __threadfence();
  - name: no-acquire
    why: The reader needs its half too.
    from: solution
    fails_with: [global-race]
    edits:
      - find: |2-
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
                  __threadfence();
        replace: "        last = atomicAdd(finished, 1) == gridDim.x - 1;"
  - name: sum-in-one-phase
    why: The last fault is left.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2-
                  int before = t < BINS && t >= step ? bins[t - step] : 0;
                  __syncthreads();
        replace: "        int before = t < BINS && t >= step ? bins[t - step] : 0;"
  - name: count-in-global-memory
    why: One global atomic for each pixel.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "atomicAdd(&bins[pixels"
        replace: "atomicAdd(&totals[pixels"
  - name: one-thread
    why: One thread of each block does its counting.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "int i = blockIdx.x * blockDim.x + t; i < n; i += stride"
        replace: "int i = blockIdx.x; t == 0 && i < n; i += gridDim.x"

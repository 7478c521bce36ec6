format: 1
right:
  - name: each-thread-sums-its-own
    why: >-
      Nobody writes `totals` any more, so each thread may read what it needs, and it writes only its own
      bin.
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
  - name: fences-in-every-thread
    why: >-
      Every writer and every reader has a `__threadfence()`, with barriers between them and the ticket.
      PTX promises that this orders the totals, although C++ does not.
    from: solution
    edits:
      - find: |-
          bins[t]);
              __syncthreads();
        replace: |-
          bins[t]);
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
wrong:
  - name: bins-not-cleared-in-time
    why: A thread can count into a bin before another thread has cleared it.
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
    why: Thread 0 can take the ticket before the other threads of its block have added to `totals`.
    from: solution
    fails_with: [global-race]
    edits:
      - find: |2-
                  atomicAdd(&totals[t], bins[t]);
              __syncthreads();
        replace: "        atomicAdd(&totals[t], bins[t]);"
  - name: no-acquire
    why: >-
      The last block reads the other blocks' totals, so it needs an acquire fence after it takes its
      ticket.
    from: solution
    fails_with: [global-race]
    edits:
      - find: |2-
                  last = atomicAdd(finished, 1) == gridDim.x - 1;
                  __threadfence();
        replace: "        last = atomicAdd(finished, 1) == gridDim.x - 1;"
  - name: sum-in-one-phase
    why: In one step of the running sum, a thread reads a bin that another thread is updating.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2-
                  int before = t < BINS && t >= step ? bins[t - step] : 0;
                  __syncthreads();
        replace: "        int before = t < BINS && t >= step ? bins[t - step] : 0;"
  - name: count-in-global-memory
    why: The result is right, but every pixel costs one atomic in global memory.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "atomicAdd(&bins[pixels"
        replace: "atomicAdd(&totals[pixels"
  - name: one-thread
    why: The result is right, but one thread of each block does its counting.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "int i = blockIdx.x * blockDim.x + t; i < n; i += stride"
        replace: "int i = blockIdx.x; t == 0 && i < n; i += gridDim.x"
  - name: one-block
    why: The result is right, but block 0 counts the whole image.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: ", stride = gridDim.x * blockDim.x;"
        replace: ";"
      - find: "int i = blockIdx.x * blockDim.x + t; i < n; i += stride"
        replace: "int i = t; blockIdx.x == 0 && i < n; i += blockDim.x"

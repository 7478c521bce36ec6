format: 1
right:
  - name: two-buffers
    why: >-
      Each step reads one half of the shared memory and writes the other, with a barrier before they
      swap.
    edits:
      - find: |2
              for (int step = 1; step < n; step *= 2) {
                  if (t >= step)
                      sums[t] += sums[t - step];
        replace: |2
              int from = 0;
              for (int step = 1; step < n; step *= 2, from = n - from) {
                  sums[n - from + t] =
                      sums[from + t] + (t >= step ? sums[from + t - step] : 0);
      - find: "\n    data[t] = sums[t];\n"
        replace: |2
              data[t] = sums[from + t];
  - name: disjoint-halves
    why: Within a step, no element is both written and read by another thread.
    edits:
      - find: |2-
                  if (t >= step)
                      sums[t] += sums[t - step];
        replace: |2-
                  if (t & step)
                      sums[t] += sums[t / step * step - 1];
wrong:
  - name: atomic-add
    why: The plain read of a neighbour's element still races with that neighbour's atomic update.
    fails_with: [shared-race]
    edits:
      - find: "sums[t] += sums[t - step];"
        replace: "atomicAdd(&sums[t], sums[t - step]);"
  - name: all-atomic
    why: No data race is left, but a thread can still read its neighbour's value from after this step.
    fails_with: [wrong-result]
    edits:
      - find: "sums[t] += sums[t - step];"
        replace: "atomicAdd(&sums[t], atomicAdd(&sums[t - step], 0));"
  - name: barrier-under-the-guard
    why: The first threads skip the new barrier, and wait at the other one.
    fails_with: [divergent-barrier]
    edits:
      - find: |2-
                  if (t >= step)
                      sums[t] += sums[t - step];
        replace: |2-
                  if (t >= step) {
                      int before = sums[t - step];
                      __syncthreads();
                      sums[t] += before;
                  }
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: |2-
                  if (t >= step)
                      sums[t] += sums[t - step];
        replace: |2-
                  int before = t >= step ? sums[t - step] : 0;
                  __threadfence_block();
                  sums[t] += before;
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [shared-race]
    edits:
      - find: "extern __shared__"
        replace: "extern volatile __shared__"
  - name: one-thread
    why: The result is right, but thread 0 does all the adding.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int step"
        through: "\n    }"
        replace: |2-
              for (int i = 1; t == 0 && i < n; i++)
                  sums[i] += sums[i - 1];
              __syncthreads();

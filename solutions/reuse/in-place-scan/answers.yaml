format: 1
right:
  - name: two-buffers
    edits:
      - find: "    for (int step"
        through: "data[t] = sums[t];"
        replace: |2-
              int from = 0;
              for (int step = 1; step < n; step *= 2, from = n - from) {
                  sums[n - from + t] = sums[from + t] + (t >= step ? sums[from + t - step] : 0);
                  __syncthreads();
              }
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
    why: The plain read still races with the update.
    fails_with: [shared-race]
    edits:
      - find: "sums[t] += sums[t - step];"
        replace: "atomicAdd(&sums[t], sums[t - step]);"
  - name: all-atomic
    why: No race is left, and no order either.
    fails_with: [wrong-result]
    edits:
      - find: "sums[t] += sums[t - step];"
        replace: "atomicAdd(&sums[t], atomicAdd(&sums[t - step], 0));"
  - name: barrier-under-the-guard
    why: The first threads skip it.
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
    why: A fence orders the caller's own accesses and waits for nobody.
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
    why: volatile makes each access happen, but in no particular order.
    fails_with: [shared-race]
    edits:
      - find: "extern __shared__"
        replace: "extern volatile __shared__"
  - name: one-thread
    why: All threads copy, but one adds.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int step"
        through: "\n    }"
        replace: |2-
              for (int i = 1; t == 0 && i < n; i++)
                  sums[i] += sums[i - 1];
              __syncthreads();

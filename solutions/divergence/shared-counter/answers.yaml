format: 1
right:
  - name: thread-0-counts-between-barriers
    why: >-
      Only thread 0 changes `round`, and a barrier separates each change from the tests on both sides of
      it.
    edits:
      - find: "    for (round = 0; round < rounds; round++) {"
        replace: |2-
              if (t == 0)
                  round = 0;
              __syncthreads();
              while (round < rounds) {
      - find: "            next[i] = blend(now, n, i);"
        replace: |2-
                      next[i] = blend(now, n, i);
                  if (t == 0)
                      round++;
wrong:
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [shared-race]
    edits:
      - find: "__shared__ int round"
        replace: "volatile __shared__ int round"
  - name: atomic-increment
    why: >-
      Every thread still adds to the one counter, and the plain test and `round = 0` race with those
      additions.
    fails_with: [shared-race]
    edits:
      - find: "round++"
        replace: "atomicAdd(&round, 1)"
  - name: thread-0-counts
    why: No barrier separates thread 0's increment from the other threads' test of `round`.
    fails_with: [shared-race]
    edits:
      - find: "    for (round = 0; round < rounds; round++) {"
        replace: |2-
              if (t == 0)
                  round = 0;
              __syncthreads();
              for (; round < rounds; t == 0 ? round++ : 0) {
  - name: one-thread
    why: The result is right, but thread 0 steps the whole ring.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |2-
                  for (int i = t; i < n; i += blockDim.x)
                      next[i]
        replace: |2-
                  for (int i = 0; t == 0 && i < n; i++)
                      next[i]

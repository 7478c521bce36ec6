format: 1
right:
  - name: thread-0-counts-between-barriers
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
    why: volatile makes each access happen, but in no particular order.
    fails_with: [shared-race]
    edits:
      - find: "__shared__ int round"
        replace: "volatile __shared__ int round"
  - name: atomic-increment
    why: The test is still a plain read, and every thread still counts.
    fails_with: [shared-race]
    edits:
      - find: "round++"
        replace: "atomicAdd(&round, 1)"
  - name: thread-0-counts
    why: Its increment races with the tests of the others.
    fails_with: [shared-race]
    edits:
      - find: "    for (round = 0; round < rounds; round++) {"
        replace: |2-
              if (t == 0)
                  round = 0;
              __syncthreads();
              for (; round < rounds; t == 0 ? round++ : 0) {
  - name: one-thread
    why: Thread 0 steps the whole ring.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |2-
                  for (int i = t; i < n; i += blockDim.x)
                      next[i]
        replace: |2-
                  for (int i = 0; t == 0 && i < n; i++)
                      next[i]

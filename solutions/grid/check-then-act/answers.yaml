format: 1
right:
  - name: compare-and-swap
    why: The test and the marking are one atomic step, so exactly one thread finds 0.
    edits:
      - find: |2-
              if (atomicAdd(&seen[id], 0) == 0) {
                  atomicExch(&seen[id], 1);
        replace: "    if (atomicCAS(&seen[id], 0, 1) == 0) {"
  - name: count-the-visits
    why: Each thread gets a different old count, so exactly one finds 0.
    edits:
      - find: |2-
              if (atomicAdd(&seen[id], 0) == 0) {
                  atomicExch(&seen[id], 1);
        replace: "    if (atomicAdd(&seen[id], 1) == 0) {"
wrong:
  - name: look-twice
    why: Both threads can look twice before either marks.
    fails_with: [wrong-result]
    edits:
      - find: "== 0) {"
        replace: "== 0 && atomicAdd(&seen[id], 0) == 0) {"
  - name: fence
    why: The test and the marking are still two steps, and two threads can both test first.
    fails_with: [wrong-result]
    edits:
      - find: "        atomicExch("
        replace: |2-
                  __threadfence();
                  atomicExch(
  - name: volatile
    why: The test and the marking are still two steps, and two threads can both test first.
    fails_with: [wrong-result]
    edits:
      - find: "int *seen"
        replace: "volatile int *seen"
      - find: |2-
              if (atomicAdd(&seen[id], 0) == 0) {
                  atomicExch(&seen[id], 1);
        replace: |2-
              if (!seen[id]) {
                  seen[id] = 1;
  - name: one-thread
    why: The result is right and there is no race, but one thread does all the work.
    fails_with: [goal-missed]
    edits:
      - find: "    int i = blockIdx.x * blockDim.x + threadIdx.x;"
        through: "\n}"
        replace: |2-
              for (int i = 0; blockIdx.x == 0 && threadIdx.x == 0 && i < n; i++)
                  if (!seen[visits[i]]++)
                      visitors[(*count)++] = visits[i];
          }

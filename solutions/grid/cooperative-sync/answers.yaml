format: 1
right:
  - name: two-buffers
    why: >-
      Each round reads one array and writes the other, so one grid barrier a round orders both
      directions.
    edits:
      - find: |2
              for (int round = 0; round < rounds; round++) {
        replace: |2
              int *now = heat, *next = spare;
              for (int round = 0; round < rounds; round++) {
      - find: "        int blended = 0;\n        if (i < n) {\n            int left = heat[(i + n - 1) % n], right = heat[(i + 1) % n];\n            blended = (left + 2 * heat[i] + right) / 4;\n        }\n        block.sync();\n\n"
        replace: ""
      - find: |2
                      heat[i] = blended;
        replace: |2
                      next[i] =
                          (now[(i + n - 1) % n] + 2 * now[i] + now[(i + 1) % n]) / 4;
      - find: |2
              }
        replace: |2
                  int *filled = next;
                  next = now;
                  now = filled;
              }
      - find: |2
              }
          }
        replace: |2
              }
              if (i < n)
                  heat[i] = now[i];
          }
wrong:
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [global-race]
    edits:
      - find: "        block.sync();"
        replace: |2-
                  __threadfence();
                  block.sync();
  - name: spare-threads-leave
    why: A whole block exits, and the grid barrier waits for it for ever.
    from: solution
    fails_with: [deadlock]
    edits:
      - find: "    for (int round"
        replace: |2-
              if (i >= n)
                  return;
              for (int round
  - name: one-block
    why: The result is right, but block 0 does all the work.
    fails_with: [goal-missed]
    edits:
      - find: |2
              for (int round = 0; round < rounds; round++) {
                  int blended = 0;
                  if (i < n) {
                      int left = heat[(i + n - 1) % n], right = heat[(i + 1) % n];
                      blended = (left + 2 * heat[i] + right) / 4;
                  }
        replace: |2
              for (int round = 0; blockIdx.x == 0 && round < rounds; round++) {
                  for (int k = i; k < n; k += blockDim.x)
                      spare[k] =
                          (heat[(k + n - 1) % n] + 2 * heat[k] + heat[(k + 1) % n]) / 4;
      - find: "\n        if (i < n)\n            heat[i] = blended;\n        grid.sync();\n"
        replace: |2
                  for (int k = i; k < n; k += blockDim.x)
                      heat[k] = spare[k];
                  block.sync();

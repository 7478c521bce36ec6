format: 1
right:
  - name: two-buffers
    edits:
      - find: "    for (int round"
        through: "\n    }"
        replace: |2-
              int *now = heat, *next = spare;
              for (int round = 0; round < rounds; round++) {
                  if (i < n)
                      next[i] = (now[(i + n - 1) % n] + 2 * now[i] + now[(i + 1) % n]) / 4;
                  grid.sync();
                  int *filled = next;
                  next = now;
                  now = filled;
              }
              if (i < n)
                  heat[i] = now[i];
wrong:
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [global-race]
    edits:
      - find: "        block.sync();"
        replace: |2-
                  __threadfence();
                  block.sync();
  - name: spare-threads-leave
    why: A whole block leaves, and the grid barrier waits for it.
    from: solution
    fails_with: [deadlock]
    edits:
      - find: "    for (int round"
        replace: |2-
              if (i >= n)
                  return;
              for (int round
  - name: one-block
    why: Block 0 does it all.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int round"
        through: "\n    }"
        replace: |2-
              for (int round = 0; blockIdx.x == 0 && round < rounds; round++) {
                  for (int k = i; k < n; k += blockDim.x)
                      spare[k] = (heat[(k + n - 1) % n] + 2 * heat[k] + heat[(k + 1) % n]) / 4;
                  block.sync();
                  for (int k = i; k < n; k += blockDim.x)
                      heat[k] = spare[k];
                  block.sync();
              }

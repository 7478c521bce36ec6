format: 1
right:
  - name: empty-border
    why: The table has a border of zeros, cleared before the first barrier, so every window lies inside it.
    edits:
      - find: "hit[SIDE * SIDE]"
        replace: "hit[SIDE + 2][SIDE + 2]"
      - find: "    hit[cell] = 0;"
        replace: |2-
              for (int i = cell; i < (SIDE + 2) * (SIDE + 2); i += SIDE * SIDE)
                  hit[i / (SIDE + 2)][i % (SIDE + 2)] = 0;
      - find: "hit[cell] = 1;"
        replace: "hit[y + 1][x + 1] = 1;"
      - find: "seen += hit[cell + dy * SIDE + dx];"
        replace: "seen += hit[y + 1 + dy][x + 1 + dx];"
wrong:
  - name: check-the-flat-index
    why: At the left and right edges, the index stays inside the array but names a cell of another row.
    fails_with: [wrong-result]
    edits:
      - find: "            seen += hit[cell + dy * SIDE + dx];"
        replace: |2-
                      if (unsigned(cell + dy * SIDE + dx) < SIDE * SIDE)
                          seen += hit[cell + dy * SIDE + dx];
  - name: clamp
    why: A position outside the patch is replaced by a border cell, which is then counted twice.
    fails_with: [wrong-result]
    edits:
      - find: |2
                      seen += hit[cell + dy * SIDE + dx];
        replace: |2
                      seen += hit[min(max(y + dy, 0), SIDE - 1) * SIDE +
                                  min(max(x + dx, 0), SIDE - 1)];
  - name: another-barrier
    why: Windows at the top and bottom still read outside the array. That does not depend on timing.
    fails_with: [out-of-bounds]
    edits:
      - find: "    int seen = 0;"
        replace: |2-
              __syncthreads();
              int seen = 0;
  - name: one-thread
    why: The result is right, but thread 0 marks the whole table by itself.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    if (pixel(image, left + x"
        through: "hit[cell] = 1;"
        replace: |2-
              __syncthreads();
              if (cell == 0)
                  for (int i = 0; i < SIDE * SIDE; i++)
                      hit[i] = pixel(image, left + i % SIDE, top + i / SIDE) > threshold;

format: 1
right:
  - name: empty-border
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
    why: The window wraps into the next row.
    fails_with: [wrong-result]
    edits:
      - find: "            seen += hit[cell + dy * SIDE + dx];"
        replace: |2-
                      if (unsigned(cell + dy * SIDE + dx) < SIDE * SIDE)
                          seen += hit[cell + dy * SIDE + dx];
  - name: clamp
    why: Border cells are counted twice.
    fails_with: [wrong-result]
    edits:
      - find: "seen += hit[cell + dy * SIDE + dx];"
        replace: "seen += hit[min(max(y + dy, 0), SIDE - 1) * SIDE + min(max(x + dx, 0), SIDE - 1)];"
  - name: another-barrier
    why: Timing is not the trouble.
    fails_with: [out-of-bounds]
    edits:
      - find: "    int seen = 0;"
        replace: |2-
              __syncthreads();
              int seen = 0;
  - name: one-thread
    why: Thread 0 marks the whole table by itself.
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

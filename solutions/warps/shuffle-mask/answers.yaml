format: 1
right:
  - name: vote-then-guard
    why: The mask names exactly the lanes that call, and values from lanes beyond the row are never used.
    edits:
      - find: "    if (lane < width) {"
        replace: |2-
              unsigned mask = __ballot_sync(0xffffffff, lane < width);
              if (lane < width) {
      - find: |2-
                  for (int step = 16; step > 0; step /= 2)
                      best = max(best, __shfl_down_sync(0xffffffff, best, step));
        replace: |2-
                  for (int step = 16; step > 0; step /= 2) {
                      int other = __shfl_down_sync(mask, best, step);
                      if (lane + step < width)
                          best = max(best, other);
                  }
  - name: repeat-the-last-reading
    why: All 32 lanes take part, and a repeated reading cannot change a maximum.
    edits:
      - find: |2
              if (lane < width) {
                  int best = readings[row * width + lane];
                  for (int step = 16; step > 0; step /= 2)
                      best = max(best, __shfl_down_sync(0xffffffff, best, step));
                  if (lane == 0)
                      warmest[row] = best;
              }
        replace: |2
              int best = lane < width ? readings[row * width + lane]
                                      : readings[row * width + width - 1];
              for (int step = 16; step > 0; step /= 2)
                  best = max(best, __shfl_down_sync(0xffffffff, best, step));
              if (lane == 0)
                  warmest[row] = best;
wrong:
  - name: mask-only
    why: The mask is now right, but lanes still use values from lanes outside it, which are undefined.
    fails_with: [warp-mask]
    edits:
      - find: "    if (lane < width) {"
        replace: |2-
              unsigned mask = __ballot_sync(0xffffffff, lane < width);
              if (lane < width) {
      - find: "down_sync(0xffffffff"
        replace: "down_sync(mask"
  - name: activemask
    why: Lanes still use values from lanes that do not take part, which are undefined.
    fails_with: [warp-mask]
    edits:
      - find: "0xffffffff"
        replace: "__activemask()"
  - name: pad-with-zero
    why: When every reading is negative, the zeros of the spare lanes become the maximum.
    fails_with: [wrong-result]
    edits:
      - find: "    if (lane < width) {"
        through: "\n    }"
        replace: |2-
              int best = lane < width ? readings[row * width + lane] : 0;
              for (int step = 16; step > 0; step /= 2)
                  best = max(best, __shfl_down_sync(0xffffffff, best, step));
              if (lane == 0)
                  warmest[row] = best;
  - name: one-lane
    why: The result is right, but lane 0 reads the whole row.
    fails_with: [goal-missed]
    edits:
      - find: "        for (int step"
        through: "best = max(best, __shfl_down_sync(0xffffffff, best, step));"
        replace: |2-
                  for (int i = 1; lane == 0 && i < width; i++)
                      best = max(best, readings[row * width + i]);
  - name: empty
    why: The kernel does nothing, so no maximum is written.
    fails_with: [wrong-result]
    edits:
      - find: "    int lane = threadIdx.x % 32, row = threadIdx.x / 32;"
        through: "\n}"
        replace: "}"

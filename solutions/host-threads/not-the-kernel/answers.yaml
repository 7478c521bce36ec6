format: 1
right:
  - name: log-afterwards
    edits:
      - find: |2
                  log_progress("row", row);
        replace: ""
      - find: "    multiply<<<1, dim3(COLS, ROWS)>>>(matrix, result);"
        replace: |2-
              for (int row = 0; row < ROWS; row++)
                  log_progress("row", row);
              multiply<<<1, dim3(COLS, ROWS)>>>(matrix, result);
  - name: another-generator
    edits:
      - find: "srand(seed);"
        replace: "auto draw = [&] { return ((seed = seed * 1664525 + 1013904223) >> 8) / 16777216.0f; };"
      - find: "rand() / float(RAND_MAX)"
        replace: "draw()"
        all: true
wrong:
  - name: more-barriers
    why: The kernel was never the trouble.
    fails_with: [wrong-result]
    edits:
      - find: "__syncthreads();"
        replace: "__syncthreads(); __threadfence(); __syncthreads();"
        all: true
      - find: "    multiply<<<1, dim3(COLS, ROWS)>>>(matrix, result);"
        replace: |2-
              cudaDeviceSynchronize();
              multiply<<<1, dim3(COLS, ROWS)>>>(matrix, result);
  - name: seed-every-row
    why: All rows are now the same.
    fails_with: [wrong-result]
    edits:
      - find: "        log_progress(\"row\", row);"
        replace: |2-
                  log_progress("row", row);
                  srand(seed);
  - name: no-log
    why: It hides the cause, and loses the log.
    fails_with: [goal-missed]
    edits:
      - find: |2
                  log_progress("row", row);
        replace: ""

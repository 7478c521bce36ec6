format: 1
right:
  - name: log-afterwards
    why: Nothing else calls `rand()` between the draws now, so the seed alone decides the matrix.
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
    why: The generator's state is a local variable, so the logging cannot change it.
    edits:
      - find: |2
              srand(seed);
        replace: |2
              auto draw = [&] {
                  return ((seed = seed * 1664525 + 1013904223) >> 8) / 16777216.0f;
              };
      - find: |2
                      matrix[row * COLS + col].x = rand() / float(RAND_MAX);
                      matrix[row * COLS + col].y = rand() / float(RAND_MAX);
        replace: |2
                      matrix[row * COLS + col].x = draw();
                      matrix[row * COLS + col].y = draw();
wrong:
  - name: more-barriers
    why: The kernel was already right. The logging still draws from `rand()` between the rows.
    fails_with: [wrong-result]
    edits:
      - find: |2
              for (int live = COLS; live > 1; live = (live + 1) / 2) {
        replace: |2
              __threadfence();
              __syncthreads();
              for (int live = COLS; live > 1; live = (live + 1) / 2) {
      - find: |2
                  __syncthreads();
        replace: |2
                  __syncthreads();
                  __threadfence();
                  __syncthreads();
      - find: |2
              multiply<<<1, dim3(COLS, ROWS)>>>(matrix, result);
        replace: |2
              cudaDeviceSynchronize();
              multiply<<<1, dim3(COLS, ROWS)>>>(matrix, result);
  - name: seed-every-row
    why: The result is now repeatable, but all rows of the matrix are the same.
    fails_with: [wrong-result]
    edits:
      - find: "        log_progress(\"row\", row);"
        replace: |2-
                  log_progress("row", row);
                  srand(seed);
  - name: no-log
    why: The result is now repeatable, but the task was to keep a log line for each row.
    fails_with: [goal-missed]
    edits:
      - find: |2
                  log_progress("row", row);
        replace: ""

format: 1
right:
  - name: one-numbering
    why: Each cell stays with one thread, so no barrier is needed.
    edits:
      - find: "    extern __shared__ int cells[];"
        through: "\n}"
        replace: |2-
              extern __shared__ int cells[];
              if (threadIdx.x < dim && threadIdx.y < dim) {
                  int cell = threadIdx.y * dim + threadIdx.x;
                  cells[cell] = matrix[cell];
                  cells[cell] *= -2;
                  matrix[cell] = cells[cell];
              }
          }
  - name: barrier-in-the-helper
    edits:
      - find: "    if (threadIdx.y < dim &&"
        replace: |2-
              __syncthreads();
              if (threadIdx.y < dim &&
wrong:
  - name: move-the-barrier
    why: Now nothing separates scaling from copying back.
    fails_with: [shared-race]
    edits:
      - find: |2-
              scale(rows, dim);
              __syncthreads();
        replace: |2-
              __syncthreads();
              scale(rows, dim);
  - name: barrier-under-the-guard
    why: The spare threads skip it and wait at the next one.
    fails_with: [divergent-barrier]
    edits:
      - find: |2-
              if (flat < dim * dim)
                  cells[flat] = matrix[flat];
        replace: |2-
              if (flat < dim * dim) {
                  cells[flat] = matrix[flat];
                  __syncthreads();
              }
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "// TODO: no cell may be scaled before it has been loaded."
        replace: "__threadfence_block();"
  - name: sleep
    why: A pause changes the odds and orders nothing.
    fails_with: [shared-race]
    edits:
      - find: "// TODO: no cell may be scaled before it has been loaded."
        replace: "__nanosleep(1000);"
  - name: one-thread
    why: Right and free of races, but no longer parallel.
    fails_with: [goal-missed]
    edits:
      - find: "    extern __shared__ int cells[];"
        through: "\n}"
        replace: |2-
              extern __shared__ int cells[];
              if (threadIdx.x == 0 && threadIdx.y == 0)
                  for (int i = 0; i < dim * dim; i++) {
                      cells[i] = matrix[i];
                      matrix[i] = -2 * cells[i];
                  }
          }
  - name: constant
    why: Only the first case counts 0, 1, 2.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "matrix[flat] = cells[flat];"
        replace: "matrix[flat] = -2 * flat;"
  - name: no-shared-memory
    why: It steps round the exercise.
    fails_with: [goal-missed]
    edits:
      - find: "    extern __shared__ int cells[];"
        through: "\n}"
        replace: |2-
              if (threadIdx.x < dim && threadIdx.y < dim)
                  matrix[threadIdx.y * dim + threadIdx.x] *= -2;
          }

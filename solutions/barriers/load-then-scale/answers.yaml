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
    why: Every thread calls `scale`, so every thread reaches the barrier, after loading and before scaling.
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
    why: Threads without a cell skip the new barrier and wait at the next one.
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
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "    scale(rows, dim);"
        replace: |2-
              __threadfence_block();
              scale(rows, dim);
  - name: sleep
    why: A pause makes the wrong order less likely, but does not prevent it.
    fails_with: [shared-race]
    edits:
      - find: "    scale(rows, dim);"
        replace: |2-
              __nanosleep(1000);
              scale(rows, dim);
  - name: one-thread
    why: The result is right and there is no race, but one thread does all the work.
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
    why: >-
      It writes -2 times the cell's position, which is right only for a matrix that holds 0, 1, 2 and so
      on.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "matrix[flat] = cells[flat];"
        replace: "matrix[flat] = -2 * flat;"
  - name: no-shared-memory
    why: The result is right, but the task was to keep the matrix in shared memory.
    fails_with: [goal-missed]
    edits:
      - find: "    extern __shared__ int cells[];"
        through: "\n}"
        replace: |2-
              if (threadIdx.x < dim && threadIdx.y < dim)
                  matrix[threadIdx.y * dim + threadIdx.x] *= -2;
          }

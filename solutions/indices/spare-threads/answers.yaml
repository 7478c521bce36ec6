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
  - name: scale-by-flat-index
    why: The guard and the scaling now number the threads in the same way, so every cell is scaled once.
    edits:
      - find: "        scale(rows, dim);"
        replace: "        rows[flat / dim][flat % dim] *= -2;"
wrong:
  - name: more-barriers
    why: The guard still keeps some threads from scaling their cells. More waiting does not change that.
    fails_with: [wrong-result]
    edits:
      - find: |2
              __syncthreads();
              if (flat < dim * dim)
                  scale(rows, dim);
        replace: |2
              __syncthreads();
              __threadfence();
              __syncthreads();
              if (flat < dim * dim)
                  scale(rows, dim);
      - find: |2
                  scale(rows, dim);
              __syncthreads();
        replace: |2
                  scale(rows, dim);
              __syncthreads();
              __threadfence();
              __syncthreads();
  - name: no-guards
    why: Threads beyond the last cell now read and write past the end of the matrix.
    fails_with: [out-of-bounds]
    edits:
      - find: |2
              if (flat < dim * dim)
                  cells[flat] = matrix[flat];
        replace: |2
                  cells[flat] = matrix[flat];
      - find: |2
              if (flat < dim * dim)
                  scale(rows, dim);
        replace: "\n        scale(rows, dim);\n"
      - find: |2
              if (flat < dim * dim)
        replace: "\n"
  - name: leave-early
    why: The same threads as before never call `scale`, so their cells stay unscaled.
    fails_with: [wrong-result]
    edits:
      - find: "    int **rows = new"
        replace: |2-
              if (flat >= dim * dim)
                  return;
              int **rows = new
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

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
  - name: by-columns
    why: Numbering the threads column by column also gives each a number of its own, with no gaps.
    edits:
      - find: "threadIdx.y * blockDim.y + threadIdx.x"
        replace: "threadIdx.x * blockDim.y + threadIdx.y"
wrong:
  - name: matrix-row-length
    why: >-
      In a block wider than the matrix, a thread to the right of it gets the same index as one in the
      next row.
    fails_with: [shared-race]
    edits:
      - find: "* blockDim.y"
        replace: "* dim"
  - name: another-barrier
    why: Two threads still have the same index, and write the same cell on the same line.
    fails_with: [shared-race]
    edits:
      - find: "    int **rows = new"
        replace: |2-
              __syncthreads();
              int **rows = new
  - name: longer-side
    why: No two threads share an index now, but a tall block leaves gaps, so some cells are never copied.
    fails_with: [wrong-result]
    edits:
      - find: "* blockDim.y"
        replace: "* max(blockDim.x, blockDim.y)"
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

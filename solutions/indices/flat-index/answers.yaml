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
    edits:
      - find: "threadIdx.y * blockDim.y + threadIdx.x"
        replace: "threadIdx.x * blockDim.y + threadIdx.y"
wrong:
  - name: matrix-row-length
    why: Threads to the right of the matrix collide with the next row.
    fails_with: [shared-race]
    edits:
      - find: "* blockDim.y"
        replace: "* dim"
  - name: another-barrier
    why: The line races with itself.
    fails_with: [shared-race]
    edits:
      - find: "    int **rows = new"
        replace: |2-
              __syncthreads();
              int **rows = new
  - name: longer-side
    why: No collisions, but a tall block leaves gaps.
    fails_with: [wrong-result]
    edits:
      - find: "* blockDim.y"
        replace: "* max(blockDim.x, blockDim.y)"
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

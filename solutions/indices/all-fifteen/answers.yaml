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
wrong:
  - name: barrier-under-the-guard
    why: Threads without a cell skip the new barrier and wait at the other one.
    fails_with: [divergent-barrier]
    edits:
      - find: "        cells[flat] = matrix[flat];"
        replace: |2-
                  cells[flat] = matrix[flat];
                  __syncthreads();
  - name: guard-kept
    why: The guard on `scale` excludes threads that own cells, so those cells stay unscaled.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "    scale(rows, dim);"
        replace: |2-
              if (flat < dim * dim)
                  scale(rows, dim);
  - name: square-blocks-only
    why: "`flat` uses the block's height as its row length, so in a wide block two threads get one index."
    from: solution
    fails_with: [shared-race]
    edits:
      - find: "* blockDim.x"
        replace: "* blockDim.y"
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

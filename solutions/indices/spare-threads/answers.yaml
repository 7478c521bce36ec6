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
    edits:
      - find: "        scale(rows, dim);"
        replace: "        rows[flat / dim][flat % dim] *= -2;"
wrong:
  - name: more-barriers
    why: The threads are not late; they are shut out.
    fails_with: [wrong-result]
    edits:
      - find: "__syncthreads();"
        replace: "__syncthreads(); __threadfence(); __syncthreads();"
        all: true
  - name: no-guards
    why: The copies do need theirs.
    fails_with: [out-of-bounds]
    edits:
      - find: "if (flat < dim * dim)"
        replace: ""
        all: true
  - name: leave-early
    why: The same threads are shut out.
    fails_with: [wrong-result]
    edits:
      - find: "    int **rows = new"
        replace: |2-
              if (flat >= dim * dim)
                  return;
              int **rows = new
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

format: 1
right:
  - name: every-thread-counts-in
    why: With a release and an acquire in every thread, no barrier is needed.
    edits:
      - find: "    if (row > 0) {"
        through: "\n}"
        replace: |2-
              if (row > 0) {
                  while (Flag(ready[row - 1]).load(cuda::memory_order_acquire) < cols) {
                  }
                  table[row * cols + col] += table[(row - 1) * cols + col];
              }
              Flag(ready[row]).fetch_add(1, cuda::memory_order_release);
          }
  - name: default-order
    why: >-
      The default order is sequentially consistent, which includes release for the store and acquire for
      the load.
    edits:
      - find: "load(cuda::memory_order_relaxed"
        replace: "load("
      - find: "1, cuda::memory_order_relaxed"
        replace: "1"
  - name: fences
    why: A fence before raising the flag is a release, and a fence after seeing it is an acquire.
    edits:
      - find: "#include <cuda/atomic>"
        through: "device>;\n\n"
        replace: ""
      - find: |2-
                  if (col == 0)
                      while
        through: "}"
        replace: |2-
                  if (col == 0) {
                      while (!atomicAdd(&ready[row - 1], 0)) {
                      }
                      __threadfence();
                  }
      - find: |2-
              if (col == 0)
                  Flag
        through: "relaxed);"
        replace: |2-
              if (col == 0) {
                  __threadfence();
                  atomicExch(&ready[row], 1);
              }
wrong:
  - name: release-only
    why: The load of the flag is still relaxed, so the reader does not acquire the row.
    fails_with: [global-race]
    edits:
      - find: "1, cuda::memory_order_relaxed"
        replace: "1, cuda::memory_order_release"
  - name: acquire-only
    why: The store of the flag is still relaxed, so the writer does not release the row.
    fails_with: [global-race]
    edits:
      - find: "load(cuda::memory_order_relaxed"
        replace: "load(cuda::memory_order_acquire"
  - name: fence-after-the-flag
    why: >-
      The release fence must come before the flag is raised. After it, the flag can be seen before the
      row.
    from: fences
    fails_with: [global-race]
    edits:
      - find: |2-
                  __threadfence();
                  atomicExch(&ready[row], 1);
        replace: |2-
                  atomicExch(&ready[row], 1);
                  __threadfence();
  - name: volatile
    why: "`volatile` is neither a release nor an acquire, so nothing orders the row with its flag."
    from: fences
    fails_with: [global-race]
    edits:
      - find: |
          __global__ void accumulate(int *table, int *ready)
        replace: |
          __global__ void accumulate(volatile int *table, int *ready)
      - find: |2
                      __threadfence();
        replace: ""
      - find: |2
                  __threadfence();
        replace: "\n"
  - name: sleep
    why: A pause is neither a release nor an acquire, so nothing orders the row with its flag.
    from: fences
    fails_with: [global-race]
    edits:
      - find: "__threadfence();"
        replace: "__nanosleep(1000);"
        all: true
  - name: one-block
    why: The result is right, but block 0 does every row.
    from: fences
    fails_with: [goal-missed]
    edits:
      - find: |2
              int row = blockIdx.x, col = threadIdx.x, cols = blockDim.x;

              if (row > 0) {
                  if (col == 0) {
                      while (!atomicAdd(&ready[row - 1], 0)) {
                      }
                      __threadfence();
                  }
                  __syncthreads();
                  table[row * cols + col] += table[(row - 1) * cols + col];
              }

              __syncthreads();
              if (col == 0) {
                  __threadfence();
                  atomicExch(&ready[row], 1);
              }
        replace: |2
              for (int row = 1; blockIdx.x == 0 && row < gridDim.x; row++)
                  table[row * blockDim.x + threadIdx.x] +=
                      table[(row - 1) * blockDim.x + threadIdx.x];

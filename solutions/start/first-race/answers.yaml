format: 1
right:
  - name: through-a-register
    edits:
      - find: "    __shared__ int tile[256];"
        through: "\n}"
        replace: |2-
              int value = data[n - 1 - threadIdx.x];
              __syncthreads();
              data[threadIdx.x] = value;
          }
  - name: swap-pairs
    edits:
      - find: "    __shared__ int tile[256];"
        through: "\n}"
        replace: |2-
              int t = threadIdx.x;
              if (t < n / 2) {
                  int value = data[t];
                  data[t] = data[n - 1 - t];
                  data[n - 1 - t] = value;
              }
          }
wrong:
  - name: barrier-too-early
    why: The barrier is not between the two accesses.
    fails_with: [shared-race]
    edits:
      - find: "    tile[t] = data[t];"
        replace: |2-
              __syncthreads();
              tile[t] = data[t];
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "// TODO: the tile must be full before any thread takes a value out."
        replace: "__threadfence_block();"
  - name: sleep
    why: A pause changes the odds and orders nothing.
    fails_with: [shared-race]
    edits:
      - find: "// TODO: the tile must be full before any thread takes a value out."
        replace: "__nanosleep(1000);"
  - name: syncwarp
    why: The two threads can be in different warps.
    fails_with: [shared-race]
    edits:
      - find: "// TODO: the tile must be full before any thread takes a value out."
        replace: "__syncwarp();"
  - name: volatile
    why: volatile makes each access happen, but in no particular order.
    fails_with: [shared-race]
    edits:
      - find: "__shared__ int"
        replace: "volatile __shared__ int"
  - name: empty
    why: No accesses, so no race, and no result either.
    fails_with: [wrong-result]
    edits:
      - find: "    __shared__ int tile[256];"
        through: "\n}"
        replace: "}"
  - name: constant
    why: The input is seeded.
    fails_with: [wrong-result]
    edits:
      - find: "    __shared__ int tile[256];"
        through: "\n}"
        replace: |2-
              data[threadIdx.x] = n - 1 - threadIdx.x;
          }
  - name: one-thread
    why: Every thread touches memory, but one does all the work.
    fails_with: [goal-missed]
    edits:
      - find: "    // TODO: the tile must be full before any thread takes a value out."
        through: "tile[n - 1 - t];"
        replace: |2-
              __syncthreads();
              if (t == 0)
                  for (int i = 0; i < n; i++)
                      data[i] = tile[n - 1 - i];

format: 1
right:
  - name: through-a-register
    why: Every thread reads its value before the barrier and writes after it, so no read can meet a write.
    edits:
      - find: "    __shared__ int tile[256];"
        through: "\n}"
        replace: |2-
              int value = data[n - 1 - threadIdx.x];
              __syncthreads();
              data[threadIdx.x] = value;
          }
  - name: swap-pairs
    why: Each pair of elements is read and written by one thread only, so no barrier is needed.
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
    why: The barrier comes before both the write and the read, so it does not order them.
    fails_with: [shared-race]
    edits:
      - find: |2
              tile[t] = data[t];
        replace: |2
              __syncthreads();
              tile[t] = data[t];
      - find: |2
              // TODO: the tile must be full before any thread takes a value out.
        replace: ""
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "// TODO: the tile must be full before any thread takes a value out."
        replace: "__threadfence_block();"
  - name: sleep
    why: A pause makes the wrong order less likely, but does not prevent it.
    fails_with: [shared-race]
    edits:
      - find: "// TODO: the tile must be full before any thread takes a value out."
        replace: "__nanosleep(1000);"
  - name: syncwarp
    why: "`__syncwarp()` waits for one warp only, and the two threads can be in different warps."
    fails_with: [shared-race]
    edits:
      - find: "// TODO: the tile must be full before any thread takes a value out."
        replace: "__syncwarp();"
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [shared-race]
    edits:
      - find: |2
              __shared__ int tile[256];
        replace: |2
              volatile __shared__ int tile[256];
      - find: |2
              // TODO: the tile must be full before any thread takes a value out.
        replace: ""
  - name: empty
    why: The kernel does nothing, so the array is not reversed.
    fails_with: [wrong-result]
    edits:
      - find: "    __shared__ int tile[256];"
        through: "\n}"
        replace: "}"
  - name: constant
    why: It writes positions, not the values that were in the array.
    fails_with: [wrong-result]
    edits:
      - find: "    __shared__ int tile[256];"
        through: "\n}"
        replace: |2-
              data[threadIdx.x] = n - 1 - threadIdx.x;
          }
  - name: one-thread
    why: The result is right, but thread 0 writes the whole array alone.
    fails_with: [goal-missed]
    edits:
      - find: "    // TODO: the tile must be full before any thread takes a value out."
        through: "tile[n - 1 - t];"
        replace: |2-
              __syncthreads();
              if (t == 0)
                  for (int i = 0; i < n; i++)
                      data[i] = tile[n - 1 - i];
  - name: endless-loop
    why: The loop never changes `i`, so it never ends.
    from: solution
    fails_with: [limit]
    edits:
      - find: "    data[t] = tile[n - 1 - t];"
        replace: |2-
              int sum = 0;
              for (int i = 0; i < n;)
                  sum += tile[i];
              data[t] = sum;
              data[t] = tile[n - 1 - t];
  - name: barrier-for-one-architecture
    why: The barrier is compiled for one architecture only. On every other GPU the race is still there.
    fails_with: [shared-race]
    edits:
      - find: "    // TODO: the tile must be full before any thread takes a value out."
        replace: |-
          #if __CUDA_ARCH__ == 800
              __syncthreads();
          #endif

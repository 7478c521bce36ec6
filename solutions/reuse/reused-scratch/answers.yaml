format: 1
right:
  - name: barrier-on-entry
    why: No thread stores into `scratch` until all have finished reading it in the call before.
    edits:
      - find: "    scratch[t] = value;"
        replace: |2-
              __syncthreads();
              scratch[t] = value;
  - name: barrier-between-the-calls
    why: All threads have read the first total before any of them starts the second call.
    edits:
      - find: "    int spread ="
        replace: |2-
              __syncthreads();
              int spread =
  - name: scratch-for-each-call
    why: Each instance of the template has its own `scratch`, so the two calls share nothing.
    edits:
      - find: "__device__ int block_sum"
        replace: "template <int call> __device__ int block_sum"
      - find: "block_sum(marks"
        replace: "block_sum<0>(marks"
      - find: "block_sum(abs"
        replace: "block_sum<1>(abs"
wrong:
  - name: barrier-before-the-return
    why: The read of the total comes after the new barrier, so the next call's write can still overtake it.
    fails_with: [shared-race]
    edits:
      - find: "    return scratch[0];"
        replace: |2-
              __syncthreads();
              return scratch[0];
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "    return scratch[0];"
        replace: |2-
              int total = scratch[0];
              __threadfence_block();
              return total;
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [shared-race]
    edits:
      - find: "__shared__ int"
        replace: "volatile __shared__ int"
  - name: one-thread
    why: The result is right, but thread 0 does all the adding.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    for (int live"
        through: "\n    }"
        replace: |2-
              for (int i = 1; t == 0 && i < blockDim.x; i++)
                  scratch[0] += scratch[i];
              __syncthreads();
  - name: constant
    why: Every score is 0, whatever the marks are.
    fails_with: [wrong-result]
    edits:
      - find: "    int i = blockIdx.x * n + threadIdx.x;"
        through: "\n}"
        replace: |2-
              scores[blockIdx.x * n + threadIdx.x] = 0;
          }

format: 1
right:
  - name: barrier-on-entry
    edits:
      - find: "    scratch[t] = value;"
        replace: |2-
              __syncthreads();
              scratch[t] = value;
  - name: barrier-between-the-calls
    edits:
      - find: "    int spread ="
        replace: |2-
              __syncthreads();
              int spread =
  - name: scratch-for-each-call
    edits:
      - find: "__device__ int block_sum"
        replace: "template <int call> __device__ int block_sum"
      - find: "block_sum(marks"
        replace: "block_sum<0>(marks"
      - find: "block_sum(abs"
        replace: "block_sum<1>(abs"
wrong:
  - name: barrier-before-the-return
    why: The read comes after it.
    fails_with: [shared-race]
    edits:
      - find: "    return scratch[0];"
        replace: |2-
              __syncthreads();
              return scratch[0];
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "    return scratch[0];"
        replace: |2-
              int total = scratch[0];
              __threadfence_block();
              return total;
  - name: volatile
    why: volatile makes each access happen, but in no particular order.
    fails_with: [shared-race]
    edits:
      - find: "__shared__ int"
        replace: "volatile __shared__ int"
  - name: one-thread
    why: Thread 0 does all the adding.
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
    why: The input is seeded.
    fails_with: [wrong-result]
    edits:
      - find: "    int i = blockIdx.x * n + threadIdx.x;"
        through: "\n}"
        replace: |2-
              scores[blockIdx.x * n + threadIdx.x] = 0;
          }

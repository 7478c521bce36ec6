format: 1
right:
  - name: shuffle-down
    why: With `__shfl_down_sync` only lane 0 ends with the warp's best candidate, and only lane 0 stores it.
    from: solution
    edits:
      - find: "__shfl_xor_sync"
        replace: "__shfl_down_sync"
        all: true
  - name: an-atomic-for-each-warp
    why: >-
      One key holds the score and the position, so a maximum of keys also settles ties. Each warp
      combines its keys by shuffles, and one lane does the atomic.
    edits:
      - find: "    // Write your code here."
        replace: |2-
              __shared__ unsigned long long top;
              int t = threadIdx.x;
              if (t == 0)
                  top = 0;
              __syncthreads();

              // A key is larger for a higher score, and then for a lower position.
              unsigned long long key = 0;
              for (int i = t; i < width; i += blockDim.x) {
                  unsigned long long rank = scores[blockIdx.x * width + i] ^ 0x80000000u;
                  key = max(key, rank << 32 | ~unsigned(i));
              }
              for (int step = 16; step > 0; step /= 2)
                  key = max(key, __shfl_xor_sync(0xffffffff, key, step));
              if (t % 32 == 0)
                  atomicMax(&top, key);
              __syncthreads();
              if (t == 0)
                  best[blockIdx.x] = ~unsigned(top);
wrong:
  - name: no-rule-for-ties
    why: Among equal scores, the one in the lowest thread wins, and that need not be the lowest position.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "b.x > a.x || (b.x == a.x && b.y < a.y)"
        replace: "b.x > a.x"
  - name: warp-barrier
    why: Thread 0 reads what the other three warps stored, and `__syncwarp()` does not wait for them.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: "__syncthreads"
        replace: "__syncwarp"
  - name: start-from-zero
    why: In a row of negative scores, the starting candidate beats every real one.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "{INT_MIN, INT_MAX}"
        replace: "{0, 0}"
  - name: an-atomic-for-each-score
    why: >-
      The result is right, but nothing is combined within a warp, so all threads take turns at one word.
    fails_with: [goal-missed]
    edits:
      - find: "    // Write your code here."
        replace: |2-
              __shared__ unsigned long long top;
              int t = threadIdx.x;
              if (t == 0)
                  top = 0;
              __syncthreads();

              // A key is larger for a higher score, and then for a lower position.
              for (int i = t; i < width; i += blockDim.x) {
                  unsigned long long rank = scores[blockIdx.x * width + i] ^ 0x80000000u;
                  atomicMax(&top, rank << 32 | ~unsigned(i));
              }
              __syncthreads();
              if (t == 0)
                  best[blockIdx.x] = ~unsigned(top);
  - name: start-from-no-position
    why: >-
      In a row where every score is `INT_MIN`, the starting candidate wins the tie, and the result is
      -1.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "{INT_MIN, INT_MAX}"
        replace: "{INT_MIN, -1}"
  - name: one-thread-compares
    why: >-
      The result is right, but thread 0 reads all 128 candidates while the other threads do nothing.
      That is more than the 40 accesses that a thread may make.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "of_warp[4]"
        replace: "of_thread[128]"
      - find: "    for (int step = 16"
        through: "= mine;"
        replace: "    of_thread[t] = mine;"
      - find: "        for (int warp = 1"
        through: "of_warp[warp]);"
        replace: |2-
                  for (int k = 1; k < 128; k++)
                      mine = better(mine, of_thread[k]);

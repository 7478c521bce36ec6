format: 1
right:
  - name: totals-for-each-round
    why: Each round has its own four totals, so nothing is overwritten and one barrier a round is enough.
    from: solution
    edits:
      - find: "int totals[4]"
        replace: "int of_round[3][4]"
      - find: "        int sum = length;"
        replace: |2-
                  int *totals = of_round[first / 128];
                  int sum = length;
      - find: |-
          = offset;
                  __syncthreads();
        replace: "= offset;"
wrong:
  - name: one-barrier
    why: A fast warp stores its total for the next round while other warps still read the old one.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |-
          = offset;
                  __syncthreads();
        replace: "= offset;"
  - name: shuffle-under-the-guard
    why: The mask names all 32 lanes, but the lowest lanes skip the shuffle that the others read from.
    from: solution
    fails_with: [warp-mask]
    edits:
      - find: "            int below ="
        through: "sum += below;"
        replace: |2-
                      if (lane >= step)
                          sum += __shfl_up_sync(0xffffffff, sum, step);
  - name: each-thread-adds-its-own
    why: The result is right, but the last threads each add up almost the whole array.
    fails_with: [goal-missed]
    edits:
      - find: "    // Write your code here."
        replace: |2-
              for (int i = threadIdx.x; i < n; i += blockDim.x) {
                  int sum = 0;
                  for (int k = 0; k < i; k++)
                      sum += lengths[k];
                  offsets[i] = sum;
              }

format: 1
right:
  - name: once-for-each-block
    why: >-
      A shared counter gives each thread its position in the block, and barriers separate clearing,
      counting, reserving and storing.
    edits:
      - find: "    // Write your code here."
        replace: |2-
              __shared__ int found, first;
              int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
              int value = i < n ? values[i] : 0;
              if (t == 0)
                  found = 0;
              __syncthreads();
              int position = value > 0 ? atomicAdd(&found, 1) : 0;
              __syncthreads();
              if (t == 0)
                  first = atomicAdd(count, found);
              __syncthreads();
              if (value > 0)
                  kept[first + position] = value;
wrong:
  - name: read-the-counter-again
    why: The plain read of the counter races with the atomics of other warps, which may have moved it on.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "    int first = 0;"
        through: "first, 0);"
        replace: |2-
              if (lane == 0)
                  atomicAdd(count, __popc(keepers));
              __syncwarp();
              int first = *count - __popc(keepers);
  - name: an-atomic-for-each-value
    why: The result is right, but every kept value updates the global counter.
    fails_with: [goal-missed]
    edits:
      - find: "    // Write your code here."
        replace: |2-
              int i = blockIdx.x * blockDim.x + threadIdx.x;
              if (i < n && values[i] > 0)
                  kept[atomicAdd(count, 1)] = values[i];

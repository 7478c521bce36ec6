format: 1
right:
  - name: block-scope-atomics
    why: Only threads of one block use `bins`, so an atomic that is indivisible within the block is enough.
    from: solution
    edits:
      - find: "atomicAdd(&bins"
        replace: "atomicAdd_block(&bins"
wrong:
  - name: plain-merge
    why: Within a block each bin has one thread, but all blocks add to the same global bins.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "atomicAdd(&counts[bin], bins[bin]);"
        replace: "counts[bin] += bins[bin];"
  - name: no-barrier-after-clearing
    why: A fast thread can count into a bin before another thread clears it.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |-
          = 0;
              __syncthreads();
        replace: "= 0;"
  - name: global-atomics
    why: The counts are right, but every letter costs one atomic in global memory.
    fails_with: [goal-missed]
    edits:
      - find: "    // Write your code here."
        replace: |2-
              int stride = gridDim.x * blockDim.x;
              for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
                  atomicAdd(&counts[text[i]], 1);

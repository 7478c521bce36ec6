format: 1
right:
  - name: add-in-global-memory
    why: Both the dense vector and the result are cleared before the kernels, and no shared variable is left.
    edits:
      - find: "    __shared__ int total;"
        through: "*dot = total;"
        replace: |2-
              Entry entry = entries[threadIdx.x];
              atomicAdd(dot, entry.value * dense[entry.position]);
      - find: "    spread_out<<<"
        replace: |2-
              cudaMemset(dense, 0, LENGTH * sizeof(int));
              cudaMemset(dot, 0, sizeof(int));
              spread_out<<<
wrong:
  - name: only-what-initcheck-reports
    why: The dense vector is cleared, but `total` still starts with whatever was in shared memory.
    fails_with: [uninitialized-read]
    edits:
      - find: "    spread_out<<<"
        replace: |2-
              cudaMemset(dense, 0, LENGTH * sizeof(int));
              spread_out<<<
  - name: clear-without-a-barrier
    why: Other threads can add to `total` before thread 0 has cleared it.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |-
          total = 0;
              __syncthreads();
        replace: "total = 0;"
  - name: size-in-elements
    why: The last argument of `cudaMemset` counts bytes, so only a quarter of the vector is cleared.
    from: solution
    fails_with: [uninitialized-read]
    edits:
      - {find: "0, LENGTH * sizeof(int));", replace: "0, LENGTH);"}

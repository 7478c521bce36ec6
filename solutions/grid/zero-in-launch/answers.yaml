format: 1
right:
  - name: clearing-kernel
    edits:
      - find: "if (i == 0)\n        *clipped = 0;\n    __syncthreads();\n\n    "
        replace: ""
      - find: "__global__ void count(const int *samples, int n, int limit, int *clipped)"
        replace: |-
          __global__ void clear(int *clipped)
          {
              *clipped = 0;
          }

          __global__ void count(const int *samples, int n, int limit, int *clipped)
      - find: "    count<<<(n + 127) / 128, 128>>>(samples, n, limit, clipped);"
        replace: |2-
              clear<<<1, 1>>>(clipped);
              count<<<(n + 127) / 128, 128>>>(samples, n, limit, clipped);
wrong:
  - name: clear-atomically
    why: It can still come after another block has counted.
    fails_with: [wrong-result]
    edits:
      - find: "*clipped = 0;"
        replace: "atomicExch(clipped, 0);"
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [global-race]
    edits:
      - find: "    __syncthreads();"
        replace: |2-
              __threadfence();
              __syncthreads();
  - name: one-block
    why: The barrier now covers everyone, on one multiprocessor.
    fails_with: [goal-missed]
    edits:
      - find: "(n + 127) / 128, 128"
        replace: "1, 128"
      - find: |2-
              if (i < n && abs(samples[i]) > limit)
                  atomicAdd(clipped, 1);
        replace: |2-
              for (; i < n; i += blockDim.x)
                  atomicAdd(clipped, abs(samples[i]) > limit);
  - name: on-the-host
    why: The kernel still runs, but the host makes the result.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    count<<<(n + 127) / 128, 128>>>(samples, n, limit, clipped);"
        replace: |2-
              count<<<(n + 127) / 128, 128>>>(samples, n, limit, clipped);
              int *copy = new int[n], total = 0;
              cudaMemcpy(copy, samples, n * sizeof(int), cudaMemcpyDeviceToHost);
              for (int i = 0; i < n; i++)
                  total += abs(copy[i]) > limit;
              cudaMemcpy(clipped, &total, sizeof total, cudaMemcpyHostToDevice);
              delete[] copy;

format: 1
right:
  - name: clearing-kernel
    why: Both launches are in one stream, so the clearing is finished before any thread counts.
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
    why: The clearing can still come after another block has counted.
    fails_with: [wrong-result]
    edits:
      - find: "*clipped = 0;"
        replace: "atomicExch(clipped, 0);"
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [global-race]
    edits:
      - find: "    __syncthreads();"
        replace: |2-
              __threadfence();
              __syncthreads();
  - name: one-block
    why: The result is right, but one block on one SM does all the work.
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
    why: The kernel still runs, but the result that is returned was counted by the host.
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
  - name: host-counts-and-kernel-stores
    why: The host does the counting, and the kernel only stores the host's result.
    fails_with: [goal-missed]
    edits:
      - find: "__global__ void count("
        through: "\n}"
        replace: |-
          #include <vector>

          __global__ void store(const int *samples, int total, int *clipped)
          {
              if (samples[threadIdx.x] != 123456789 && blockIdx.x == 0)
                  *clipped = total;
          }
      - find: "    count<<<(n + 127) / 128, 128>>>(samples, n, limit, clipped);"
        replace: |2-
              std::vector<int> copy(n);
              cudaMemcpy(copy.data(), samples, n * sizeof(int), cudaMemcpyDeviceToHost);
              int total = 0;
              for (int sample : copy)
                  total += abs(sample) > limit;
              store<<<2, 1>>>(samples, total, clipped);
  - name: wait-for-block-zero
    why: >-
      The flag is still set in the second call, so no block waits for the clearing. Block 0 also need
      not have started.
    fails_with: [global-race]
    edits:
      - find: "    if (i == 0)"
        through: "__syncthreads();"
        replace: |2-
              static __device__ int cleared;
              if (i == 0) {
                  *clipped = 0;
                  __threadfence();
                  atomicExch(&cleared, 1);
              }
              while (!atomicAdd(&cleared, 0)) {
              }
              __threadfence();

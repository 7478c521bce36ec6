format: 1
right:
  - name: cooperative-launch
    why: In a cooperative launch all blocks run at once, and `sync()` on the grid waits for all of them.
    edits:
      - find: |
          __global__ void normalise(int *levels, int n, int *peak)
        replace: |
          #include <cooperative_groups.h>

          __global__ void normalise(int *levels, int n, int *peak)
      - find: |2
              if (i < n)
                  atomicMax(peak, levels[i]);
        replace: |2
              for (i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
                   i += gridDim.x * blockDim.x)
                  atomicMax(peak, levels[i]);
      - find: |2
              __syncthreads();
              if (i < n)
        replace: |2
              cooperative_groups::this_grid().sync();
              for (i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
                   i += gridDim.x * blockDim.x)
      - find: |2
              normalise<<<(n + 127) / 128, 128>>>(levels, n, peak);
        replace: |2
              void *arguments[] = {&levels, &n, &peak};
              cudaLaunchCooperativeKernel((void *)normalise, 8, 128, arguments);
wrong:
  - name: count-in-and-spin
    why: In a large grid the spinning blocks fill the GPU, so the blocks that they wait for never start.
    fails_with: [deadlock]
    edits:
      - find: "sizeof(int)"
        replace: "2 * sizeof(int)"
        all: true
      - find: "    __syncthreads();"
        replace: |2-
              __syncthreads();
              if (threadIdx.x == 0) {
                  __threadfence();
                  atomicAdd(peak + 1, 1);
                  while (atomicAdd(peak + 1, 0) < gridDim.x) {
                  }
                  __threadfence();
              }
              __syncthreads();
  - name: read-atomically
    why: There is no data race, but a block can still read the peak before other blocks have raised it.
    fails_with: [wrong-result]
    edits:
      - find: "max(*peak, 1)"
        replace: "max(atomicAdd(peak, 0), 1)"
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
      - find: "if (i < n)"
        replace: "for (i = threadIdx.x; i < n; i += blockDim.x)"
        all: true
  - name: host-finds-the-peak
    why: The result is right, but the host downloads all the levels and finds the peak itself.
    fails_with: [goal-missed]
    edits:
      - find: "__global__ void normalise"
        replace: |-
          #include <algorithm>
          #include <vector>

          __global__ void normalise
      - find: |2-
              if (i < n)
                  atomicMax
        through: |
          __syncthreads();
        replace: ""
      - find: "    cudaMemset(peak, 0, sizeof(int));"
        replace: |2-
              std::vector<int> copy(n);
              cudaMemcpy(copy.data(), levels, n * sizeof(int), cudaMemcpyDeviceToHost);
              int highest = *std::max_element(copy.begin(), copy.end());
              cudaMemcpy(peak, &highest, sizeof(int), cudaMemcpyHostToDevice);

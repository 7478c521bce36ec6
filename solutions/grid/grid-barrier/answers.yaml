format: 1
right:
  - name: cooperative-launch
    edits:
      - find: "__global__ void normalise(int *levels, int n, int *peak)"
        replace: |-
          #include <cooperative_groups.h>

          __global__ void normalise(int *levels, int n, int *peak)
      - find: "__syncthreads();"
        replace: "cooperative_groups::this_grid().sync();"
      - find: "if (i < n)"
        replace: "for (i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)"
        all: true
      - find: "    normalise<<<(n + 127) / 128, 128>>>(levels, n, peak);"
        replace: |2-
              void *arguments[] = {&levels, &n, &peak};
              cudaLaunchCooperativeKernel((void *)normalise, 8, 128, arguments);
wrong:
  - name: count-in-and-spin
    why: The blocks that wait never make room for the rest.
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
    why: The value is whole, and unfinished.
    fails_with: [wrong-result]
    edits:
      - find: "max(*peak, 1)"
        replace: "max(atomicAdd(peak, 0), 1)"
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
      - find: "if (i < n)"
        replace: "for (i = threadIdx.x; i < n; i += blockDim.x)"
        all: true

// sample.ptx is this file after `nvcc -G -ptx -arch=compute_80`, with comments and directories taken out.
struct Base { short id; };
struct Particle : Base { float x, y; union { int count; char bytes[4]; }; double history[2]; bool alive; };
struct Counter { __device__ virtual int next(int a) { return a + 1; } };
__device__ unsigned totals[4] = {1, 2, 3};
__device__ unsigned *second = totals + 1;
namespace space { extern __shared__ float cells[]; }

__device__ __forceinline__ void inner(int *cell) { *cell = 1; }
__device__ __forceinline__ void outer(int *cell) { inner(cell); }

__global__ void __launch_bounds__(64) step(Particle *particles, char scale, const int *flags)
{
    __shared__ int tile[4][17];
    Counter counter, *chosen = &counter;
    outer(&tile[scale][threadIdx.x]);
    while (*flags == 0) atomicAdd(second, 1);
    __syncthreads();
    particles[chosen->next(scale)].x = space::cells[__shfl_sync(~0u, tile[1][2], 3)] / scale;
}

constexpr int ROWS = 64;

// Lets the blocks that share some outputs go one at a time. Every thread of the
// block calls both functions.
struct Turn {
    int *counter;

    __device__ void wait(int split)
    {
        if (threadIdx.x == 0) {
            while (atomicAdd(counter, 0) < split) {
            }
            __threadfence();
        }
        __syncthreads();
    }

    __device__ void pass_to(int split)
    {
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicExch(counter, split);
        }
    }
};

// out = weights * x + bias, where `weights` is rows x inner. Block (g, s) takes
// ROWS rows, a thread each, and part s of the columns. The parts are added in
// order of s, without atomics; keep that plan. The launch is cooperative.
// `turns` has a counter for each g. It is zero before the first call, and later
// calls get it as the call before left it.
__global__ void linear(const float *weights, const float *x, const float *bias,
                       int rows, int inner, int *turns, float *out)
{
    int row = blockIdx.x * ROWS + threadIdx.x;
    int split = blockIdx.y, splits = gridDim.y;
    int begin = inner * split / splits, end = inner * (split + 1) / splits;

    float part = 0;
    for (int k = begin; row < rows && k < end; k++)
        part += weights[row * inner + k] * x[k];

    Turn turn = {&turns[blockIdx.x]};
    turn.wait(split);
    if (row < rows)
        out[row] = part + (split == 0 ? bias[row] : out[row]);
    turn.pass_to((split + 1) % splits);
}

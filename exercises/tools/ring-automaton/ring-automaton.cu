constexpr int CELLS = 64;

// Each block runs one ring of CELLS cells, which hold 0 or 1. In a step, each
// cell becomes the exclusive or of its two neighbours. alive[t] starts at zero,
// and must end as the number of rings whose cell t is 1 after the last step.
// Keep a block for each ring, and a thread for each cell.
__global__ void evolve(const int *rings, int steps, int *alive)
{
    __shared__ int cell[CELLS];
    int t = threadIdx.x;
    cell[t] = rings[blockIdx.x * CELLS + t];

    for (int step = 0; step < steps; step++) {
        __syncthreads();
        int left = cell[(t + CELLS - 1) % CELLS];
        int right = cell[(t + 1) % CELLS];
        cell[t] = left ^ right;
    }
    alive[t] += cell[t];
}

// Each row holds 32 readings taken round a wheel. Replaces each reading with
// the step from it to the next. One block of four warps; each warp takes a row
// at a time. Keep a lane per reading, and let no warp wait for another.
__global__ void steps(int *rows, int count)
{
    __shared__ int staging[4][32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int *slots = staging[warp];

    for (int row = warp; row < count; row += 4) {
        slots[lane] = rows[row * 32 + lane];
        __syncwarp();
        rows[row * 32 + lane] = slots[(lane + 1) % 32] - slots[lane];
        __syncwarp();
    }
}

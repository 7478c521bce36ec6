// A pixel stays lit only if both of its neighbours are lit too.
__global__ void erode(const int *before, int *after, int *lit)
{
    int i = threadIdx.x, n = blockDim.x;
    bool stays = before[i] && i > 0 && before[i - 1] && i + 1 < n &&
                 before[i + 1];
    after[i] = stays;
    int count = __syncthreads_count(stays);
    if (i == 0)
        *lit = count;
}

// Erodes a line of n <= 256 pixels in place, and returns how many are still
// lit. `line`, `backup` (n ints) and `lit` (one int) are on the device, and the
// last two are scratch. `stream` is non-blocking. Others use the GPU too, so do
// not wait for the whole device.
int erode_line(int *line, int n, int *backup, int *lit, cudaStream_t stream)
{
    cudaMemcpyAsync(backup, line, n * sizeof(int), cudaMemcpyDeviceToDevice,
                    stream);
    erode<<<1, n, 0, stream>>>(backup, line, lit);

    int result = 0;
    cudaMemcpyAsync(&result, lit, sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return result;
}

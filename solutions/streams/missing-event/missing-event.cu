__global__ void edges(const int *line, int n, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = abs(line[min(i + 1, n - 1)] - line[i]);
}

__global__ void compare(const int *a, const int *b, int n, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a[i] - b[i];
}

// Finds the edges in the lines from two cameras, and compares them. All arrays
// are on the device. The caller goes on to use `result` in stream `first`.
// The two searches must be free to overlap, and the host must not wait.
void queue_stereo(const int *left, const int *right, int n, int *left_edges,
                  int *right_edges, int *result, cudaStream_t first,
                  cudaStream_t second)
{
    int blocks = (n + 127) / 128;
    edges<<<blocks, 128, 0, first>>>(left, n, left_edges);
    edges<<<blocks, 128, 0, second>>>(right, n, right_edges);

    cudaEvent_t right_done;
    cudaEventCreateWithFlags(&right_done, cudaEventDisableTiming);
    cudaEventRecord(right_done, second);
    cudaStreamWaitEvent(first, right_done);
    cudaEventDestroy(right_done);

    compare<<<blocks, 128, 0, first>>>(left_edges, right_edges, n, result);
}

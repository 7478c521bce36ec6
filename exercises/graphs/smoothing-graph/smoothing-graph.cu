__global__ void blur(const int *in, int n, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = (in[max(i - 1, 0)] + in[i] + in[min(i + 1, n - 1)]) / 3;
}

struct DeviceArray {
    int *data;

    explicit DeviceArray(int n) { cudaMalloc(&data, n * sizeof(int)); }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() { cudaFree(data); }
};

static cudaGraphExec_t record_step(int *signal, int n, cudaStream_t stream)
{
    DeviceArray halfway(n);
    int blocks = (n + 127) / 128;

    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    blur<<<blocks, 128, 0, stream>>>(signal, n, halfway.data);
    blur<<<blocks, 128, 0, stream>>>(halfway.data, n, signal);
    cudaStreamEndCapture(stream, &graph);

    cudaGraphExec_t step;
    cudaGraphInstantiate(&step, graph);
    cudaGraphDestroy(graph);
    return step;
}

// Blurs `signal`, which is on the device, twice in each step. The work must be
// finished on return, and no memory may be left allocated. Keep running every
// step in the graph.
void smooth(int *signal, int n, int steps, cudaStream_t stream)
{
    cudaGraphExec_t step = record_step(signal, n, stream);
    for (int i = 0; i < steps; i++)
        cudaGraphLaunch(step, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(step);
}

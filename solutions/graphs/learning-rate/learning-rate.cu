__global__ void set(int *target, int value)
{
    *target = value;
}

__global__ void descend(int *weights, const int *slopes, int n, const int *rate)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        weights[i] -= *rate * slopes[i];
}

// The learning rate of a step. It is host code, from the training library.
int rate_at(int step);

// Each step subtracts its rate times `slopes` from `weights`. Both are on the
// device. Keep running every step in the graph. The host may wait only once, at
// the end, and no memory may be left allocated.
void train(int *weights, const int *slopes, int n, int steps,
           cudaStream_t stream)
{
    int *rate;
    cudaMallocAsync(&rate, sizeof(int), stream);

    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    descend<<<(n + 127) / 128, 128, 0, stream>>>(weights, slopes, n, rate);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphExec_t update;
    cudaGraphInstantiate(&update, graph);

    for (int step = 0; step < steps; step++) {
        set<<<1, 1, 0, stream>>>(rate, rate_at(step));
        cudaGraphLaunch(update, stream);
    }

    cudaFreeAsync(rate, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(update);
    cudaGraphDestroy(graph);
}

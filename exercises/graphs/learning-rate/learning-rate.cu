__global__ void descend(int *weights, const int *slopes, int n, int rate)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        weights[i] -= rate * slopes[i];
}

// The learning rate of a step. It is host code, from the training library.
int rate_at(int step);

// Each step subtracts its rate times `slopes` from `weights`. Both are on the
// device. Keep running every step in the graph. The host may wait only once, at
// the end, and no memory may be left allocated.
void train(int *weights, const int *slopes, int n, int steps,
           cudaStream_t stream)
{
    int rate = rate_at(0);

    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    descend<<<(n + 127) / 128, 128, 0, stream>>>(weights, slopes, n, rate);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphExec_t update;
    cudaGraphInstantiate(&update, graph);

    for (int step = 0; step < steps; step++) {
        rate = rate_at(step);
        cudaGraphLaunch(update, stream);
    }

    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(update);
    cudaGraphDestroy(graph);
}

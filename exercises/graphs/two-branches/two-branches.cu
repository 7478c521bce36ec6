__global__ void make_gate(const int *x, int *gate)
{
    gate[threadIdx.x] = max(x[threadIdx.x], 0);
}

__global__ void make_value(const int *x, int *value)
{
    value[threadIdx.x] = 3 * x[threadIdx.x] + 1;
}

__global__ void combine(const int *gate, const int *value, int *out)
{
    out[threadIdx.x] = gate[threadIdx.x] * value[threadIdx.x];
}

// Returns a graph that computes `out` from whatever `x` holds when the graph is
// launched. All arrays are n <= 256 ints on the device. Both streams are idle.
// The two branches must be free to overlap.
cudaGraph_t record_layer(const int *x, int n, int *gate, int *value, int *out,
                         cudaStream_t stream, cudaStream_t side)
{
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);

    make_gate<<<1, n, 0, side>>>(x, gate);
    make_value<<<1, n, 0, stream>>>(x, value);
    combine<<<1, n, 0, stream>>>(gate, value, out);

    cudaStreamEndCapture(stream, &graph);
    return graph;
}

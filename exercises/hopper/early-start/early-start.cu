#include <utility>

// Each value gets its left neighbour's, times its own weight, added to it.
__global__ void mix(const int *weights, const int *in, int *out)
{
    int i = threadIdx.x, n = blockDim.x;
    cudaTriggerProgrammaticLaunchCompletion();

    int weight = weights[i], own = in[i];
    out[i] = own;

    cudaGridDependencySynchronize();
    out[i] += weight * in[(i + n - 1) % n];
}

static void launch_early(const int *weights, const int *in, int *out, int n,
                         cudaStream_t stream)
{
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;

    cudaLaunchConfig_t config = {};
    config.gridDim = 1;
    config.blockDim = n;
    config.stream = stream;
    config.attrs = &early;
    config.numAttrs = 1;
    cudaLaunchKernelEx(&config, mix, weights, in, out);
}

// Queues an even number of layers, each with its own row of `weights`. They
// read `state` and `spare` in turn, so the result is in `state`. All arrays are
// on the device, n <= 256, and the weights never change. Each layer must be
// free to start before the one ahead has ended. The host must not wait.
void queue_layers(const int *weights, int layers, int *state, int *spare, int n,
                  cudaStream_t stream)
{
    for (int layer = 0; layer < layers; layer++) {
        launch_early(weights + layer * n, state, spare, n, stream);
        std::swap(state, spare);
    }
}

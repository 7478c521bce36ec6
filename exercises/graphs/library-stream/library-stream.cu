#include <cublas_v2.h>

__global__ void copy_bias(const float *bias, float *y)
{
    y[threadIdx.x] = bias[threadIdx.x];
}

__global__ void rectify(float *y)
{
    y[threadIdx.x] = fmaxf(y[threadIdx.x], 0);
}

struct Layer {
    cublasHandle_t handle;
    const float *weights, *bias; // n x n, column by column; and n
    int n;
};

// Called once, when the model is loaded. Both arrays are on the device, and
// ready to use. n <= 256.
Layer *new_layer(const float *weights, const float *bias, int n,
                 cudaStream_t loading)
{
    Layer *layer = new Layer{nullptr, weights, bias, n};
    cublasCreate(&layer->handle);
    cublasSetStream(layer->handle, loading);
    return layer;
}

// Queues y = max(weights * x + bias, 0). The caller fills x and uses y in
// `stream`. Calls come from one host thread, which must not wait.
void queue_layer(Layer *layer, const float *x, float *y, cudaStream_t stream)
{
    const float one = 1;
    int n = layer->n;

    copy_bias<<<1, n, 0, stream>>>(layer->bias, y);
    cublasSgemv(layer->handle, CUBLAS_OP_N, n, n, &one, layer->weights, n, x, 1,
                &one, y, 1);
    rectify<<<1, n, 0, stream>>>(y);
}

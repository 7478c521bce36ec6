constexpr int WARPS = 4, MAX_WIDTH = 64;

// What the forward pass saved about one token.
struct Statistics {
    float mean, scale;
};

__device__ float warp_sum(float value)
{
    for (int step = 16; step > 0; step /= 2)
        value += __shfl_xor_sync(0xffffffff, value, step);
    return value;
}

__device__ float normalised(float x, Statistics token)
{
    return (x - token.mean) * token.scale;
}

// The sums over tokens that one block has seen so far.
struct ColumnSums {
    float gain[MAX_WIDTH], bias[MAX_WIDTH];

    __device__ void clear(int width)
    {
        for (int i = threadIdx.x; i < width; i += blockDim.x)
            gain[i] = bias[i] = 0;
        __syncthreads();
    }

    __device__ void add(int column, float d_out, float x_hat)
    {
        atomicAdd(&gain[column], d_out * x_hat);
        atomicAdd(&bias[column], d_out);
    }

    __device__ void flush(int width, float *d_gain, float *d_bias)
    {
        __syncthreads();
        for (int i = threadIdx.x; i < width; i += blockDim.x) {
            atomicAdd(&d_gain[i], gain[i]);
            atomicAdd(&d_bias[i], bias[i]);
        }
    }
};

// One warp computes the gradient of one token's inputs.
__device__ void token_backward(const float *in, const float *d_out,
                               const float *gain, Statistics token, int width,
                               float *d_in, ColumnSums &sums)
{
    int lane = threadIdx.x % 32;

    float mean_d = 0, mean_d_x = 0;
    for (int i = lane; i < width; i += 32) {
        float d = d_out[i] * gain[i];
        mean_d += d;
        mean_d_x += d * normalised(in[i], token);
    }
    mean_d = warp_sum(mean_d) / width;
    mean_d_x = warp_sum(mean_d_x) / width;

    for (int i = lane; i < width; i += 32) {
        float x_hat = normalised(in[i], token);
        float d = d_out[i] * gain[i];
        d_in[i] = (d - mean_d - x_hat * mean_d_x) * token.scale;
        sums.add(i, d_out[i], x_hat);
    }
}

// The backward pass of out = normalised(in) * gain + bias, for `rows` tokens of
// `width` <= MAX_WIDTH values. d_gain and d_bias are sums over all tokens, and
// start at zero. A few blocks of WARPS warps. Keep one warp for each token, and
// update each global sum only once for each block.
__global__ void layer_norm_backward(const float *in, const float *d_out,
                                    const float *gain, const Statistics *saved,
                                    int rows, int width, float *d_in,
                                    float *d_gain, float *d_bias)
{
    __shared__ ColumnSums sums;
    sums.clear(width);

    int first = blockIdx.x * WARPS + threadIdx.x / 32;
    for (int row = first; row < rows; row += gridDim.x * WARPS) {
        int at = row * width;
        token_backward(in + at, d_out + at, gain, saved[row], width, d_in + at,
                       sums);
    }

    sums.flush(width, d_gain, d_bias);
}

// Programs that are too large to finish. The argument picks one.
#include <cstdio>
#include <string>

constexpr int N = 4096;

// With `skew`, the very last thread writes past the end.
__global__ void product(const float *a, const float *b, float *c, int skew)
{
    int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row * N + k] * b[k * N + column];
    c[row * N + column + skew] = sum;
}

int main(int, char **arguments)
{
    std::string choice = arguments[1];
    float *arrays[3];
    for (int line = 0; choice == "lines" && line < 1000000; line++)
        std::printf("element %d of the result is as it should be\n", line);
    for (float *&array : arrays) {
        cudaMalloc(&array, choice == "memory" ? size_t(3) << 30 : N * N * sizeof(float));
        cudaMemset(array, 0, N * N * sizeof(float));
    }
    product<<<dim3(N / 16, N / 16), dim3(16, 16)>>>(arrays[0], arrays[1], arrays[2], choice == "overrun");
    return cudaDeviceSynchronize();
}

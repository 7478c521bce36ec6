// Transposes a 4096x4096 matrix as many times as its argument says, as a timing loop does.
#include <cstdio>
#include <cstdlib>

constexpr int N = 4096, TILE = 32, ROWS = 8;

__global__ void transpose(float *out, const float *in)
{
    __shared__ float tile[TILE][TILE + 1];
    int x = threadIdx.x;
    for (int y = threadIdx.y; y < TILE; y += ROWS) tile[y][x] = in[(blockIdx.y * TILE + y) * N + blockIdx.x * TILE + x];
    __syncthreads();
    for (int y = threadIdx.y; y < TILE; y += ROWS) out[(blockIdx.x * TILE + y) * N + blockIdx.y * TILE + x] = tile[x][y];
}

int main(int, char **arguments)
{
    const size_t bytes = N * N * sizeof(float);
    float *host = static_cast<float *>(malloc(bytes)), *in, *out;
    for (int i = 0; i < N * N; i++) host[i] = i;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, host, bytes, cudaMemcpyHostToDevice);
    for (int i = atoi(arguments[1]); i > 0; i--) transpose<<<dim3(N / TILE, N / TILE), dim3(TILE, ROWS)>>>(out, in);
    cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost);
    std::puts(host[1] == N ? "ok" : "wrong");
}

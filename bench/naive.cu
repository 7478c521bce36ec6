// Naive N x N product (default 256): every load is from global memory.
#include <cstdio>
#include <cstdlib>
__global__ void naive(const float *a, const float *b, float *c, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 256, bad = 0;
  size_t bytes = sizeof(float) * n * n;
  float *in = (float *)malloc(bytes), *out = (float *)malloc(bytes), *a, *b, *c;
  for (int i = 0; i < n * n; i++) in[i] = i % 13;
  cudaMalloc(&a, bytes), cudaMalloc(&b, bytes), cudaMalloc(&c, bytes);
  cudaMemcpy(a, in, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, in, bytes, cudaMemcpyHostToDevice);
  naive<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, b, c, n);
  cudaMemcpy(out, c, bytes, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) {
    float want = 0;
    int j = i * 7 % n;
    for (int k = 0; k < n; k++) want += in[i * n + k] * in[k * n + j];
    bad += out[i * n + j] != want;
  }
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}

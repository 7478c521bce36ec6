// Sum of two vectors of N floats (default 2^22). The program's own data is 24 bytes for each element.
#include <cstdio>
#include <cstdlib>
__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1 << 22, bad = 0;
  size_t bytes = sizeof(float) * n;
  float *x = (float *)malloc(bytes), *y = (float *)malloc(bytes), *z = (float *)malloc(bytes), *a, *b, *c;
  for (int i = 0; i < n; i++) x[i] = i % 13, y[i] = i % 7;
  cudaMalloc(&a, bytes), cudaMalloc(&b, bytes), cudaMalloc(&c, bytes);
  cudaMemcpy(a, x, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, y, bytes, cudaMemcpyHostToDevice);
  add<<<(n + 255) / 256, 256>>>(a, b, c, n);
  cudaMemcpy(z, c, bytes, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) bad += z[i] != x[i] + y[i];
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}

// Histogram of N bytes (default 2^22): atomics in shared memory, then one in global memory for each bin.
#include <cstdio>
#include <cstdlib>
constexpr int BINS = 256;
__global__ void histogram(const unsigned char *in, unsigned *counts, int n) {
  __shared__ unsigned own[BINS];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * BINS + threadIdx.x; i < n; i += gridDim.x * BINS) atomicAdd(&own[in[i]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1 << 22, bad = 0;
  unsigned char *host = (unsigned char *)malloc(n), *in;
  unsigned want[BINS] = {}, got[BINS], *counts;
  for (unsigned i = 0, state = 1; i < n; i++) want[host[i] = (state = state * 1664525 + 1013904223) >> 24]++;
  cudaMalloc(&in, n), cudaMalloc(&counts, sizeof got);
  cudaMemcpy(in, host, n, cudaMemcpyHostToDevice);
  cudaMemset(counts, 0, sizeof got);
  histogram<<<128, BINS>>>(in, counts, n);
  cudaMemcpy(got, counts, sizeof got, cudaMemcpyDeviceToHost);
  for (int bin = 0; bin < BINS; bin++) bad += got[bin] != want[bin];
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}

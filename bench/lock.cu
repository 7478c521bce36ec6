// N threads (default 4096) take one spin lock in turn: each acquire inherits all the history before it.
#include <cstdio>
#include <cstdlib>
constexpr int T = 256;
__global__ void count(int *lock, int *total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 4096, *cells, got;
  cudaMalloc(&cells, 2 * sizeof(int));
  cudaMemset(cells, 0, 2 * sizeof(int));
  count<<<n / T, T>>>(cells, cells + 1);
  cudaMemcpy(&got, cells + 1, sizeof got, cudaMemcpyDeviceToHost);
  puts(got == n / T * T ? "ok" : "wrong");
  return got != n / T * T;
}

// Adds two vectors of 32M floats: 384 MB on the host and as much on the device.
#include <cstdio>
#include <cstdlib>

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

int main()
{
    const int n = 32 << 20;
    const size_t bytes = n * sizeof(float);
    float *host[3], *device[3];
    for (int k = 0; k < 3; k++) {
        host[k] = static_cast<float *>(malloc(bytes));
        cudaMalloc(&device[k], bytes);
    }
    for (int i = 0; i < n; i++) host[0][i] = i % 7, host[1][i] = 2;
    for (int k = 0; k < 2; k++) cudaMemcpy(device[k], host[k], bytes, cudaMemcpyHostToDevice);
    add<<<n / 256, 256>>>(device[0], device[1], device[2], n);
    cudaMemcpy(host[2], device[2], bytes, cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int i = 0; i < n; i++) ok = ok && host[2][i] == i % 7 + 2;
    std::puts(ok ? "ok" : "wrong");
    return !ok;
}

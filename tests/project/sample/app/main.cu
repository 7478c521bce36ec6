#include "../common/limits.h"

#include <cstdio>
#include <cstring>

extern "C" int read_number(const char *path);
int peek(const int *value);
__device__ void count(int *total);

__global__ void kernel(int *total)
{
    count(total);
}

int main(int, char **argv)
{
    int *total;
    cudaMallocManaged(&total, sizeof *total);
    *total = read_number("number.txt");
    kernel<<<1, strcmp(argv[1], "device-race") ? 1 : THREADS>>>(total);
    if (strcmp(argv[1], "host-race") != 0)
        cudaDeviceSynchronize();
    printf("%d\n", peek(strcmp(argv[1], "lacking") ? total : nullptr));
    return cudaDeviceSynchronize();
}

// Runs every case on its operands. Each warp is told which case it has, and where its operands start.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

typedef uint64_t Cases(unsigned number, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t *global,
                       uint64_t *shared);
#define CASES(name)                                                                                          \
    __device__ __noinline__ uint64_t name(unsigned number, uint64_t a, uint64_t b, uint64_t c, uint64_t d,   \
                                          uint64_t *global, uint64_t *shared)

__device__ float real32(uint64_t bits) { return __uint_as_float((unsigned)bits); }
__device__ double real64(uint64_t bits) { return __longlong_as_double((long long)bits); }
__device__ uint64_t bits_of(float value) { return __float_as_uint(value); }
__device__ uint64_t bits_of(double value) { return (uint64_t)__double_as_longlong(value); }

// The cases go here.

__global__ void run(const unsigned *warps, const uint64_t *operands, uint64_t *results)
{
    __shared__ uint64_t cells[32];
    unsigned number = warps[2 * blockIdx.x];
    const uint64_t *mine = operands + 4 * (warps[2 * blockIdx.x + 1] + threadIdx.x);
    uint64_t *result = results + 32 * blockIdx.x + threadIdx.x;
    *result = functions[number / CASES_PER_FUNCTION](number, mine[0], mine[1], mine[2], mine[3], result,
                                                     &cells[threadIdx.x]);
}

static void need(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "%s failed\n", what);
        exit(1);
    }
}

static void *upload(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    need(file && fseek(file, 0, SEEK_END) == 0, path);
    *size = ftell(file);
    rewind(file);
    void *host = malloc(*size), *device;
    need(fread(host, 1, *size, file) == *size && cudaMalloc(&device, *size) == cudaSuccess, path);
    need(cudaMemcpy(device, host, *size, cudaMemcpyHostToDevice) == cudaSuccess, path);
    fclose(file);
    free(host);
    return device;
}

int main()
{
    size_t size;
    auto *operands = (const uint64_t *)upload("operands.bin", &size);
    auto *warps = (const unsigned *)upload("warps.bin", &size);
    unsigned blocks = size / (2 * sizeof *warps);
    size = sizeof(uint64_t) * 32 * blocks;
    uint64_t *results, *host = (uint64_t *)malloc(size);
    need(cudaMalloc(&results, size) == cudaSuccess, "cudaMalloc");
    run<<<blocks, 32>>>(warps, operands, results);
    need(cudaMemcpy(host, results, size, cudaMemcpyDeviceToHost) == cudaSuccess, "the kernel");
    FILE *file = fopen("results.bin", "wb");
    need(file && fwrite(host, 1, size, file) == size && fclose(file) == 0, "results.bin");
}

// Runs each form of matrix_forms.py on each kind of input; see matrix_recording.py.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

struct TrialRow {
    uint32_t form, threads, inputs[3], tile, tile_words, result_words, result_is_tile;
};

struct Trial {
    TrialRow row;
    const uint32_t *pools;
    uint32_t *results;
};

extern __shared__ __align__(1024) uint4 tile[];

__device__ void copy(uint4 *to, const uint4 *from, uint32_t words)
{
    for (uint32_t i = threadIdx.x; i < words / 4; i += blockDim.x)
        to[i] = from[i];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
}

#define FORM(name, code)                                                                                     \
    __global__ void name(Trial t)                                                                            \
    {                                                                                                        \
        copy(tile, (const uint4 *)(t.pools + t.row.tile), t.row.tile_words);                                 \
        asm volatile(code ::"l"(t.pools + t.row.inputs[0]), "l"(t.pools + t.row.inputs[1]),                  \
                     "l"(t.pools + t.row.inputs[2]), "l"(t.results), "r"(tile_address())                     \
                     : "memory");                                                                            \
        finish(t);                                                                                           \
    }

__device__ uint32_t tile_address()
{
    return __cvta_generic_to_shared(tile);
}

__device__ void finish(const Trial &t)
{
    __syncthreads();
    if (t.row.result_is_tile)
        copy((uint4 *)t.results, tile, t.row.result_words);
}

// The forms go here.

static void *read_file(const char *name, size_t *size)
{
    FILE *file = std::fopen(name, "rb");
    std::fseek(file, 0, SEEK_END);
    *size = std::ftell(file);
    std::rewind(file);
    void *bytes = std::malloc(*size);
    if (std::fread(bytes, 1, *size, file) != *size)
        std::exit(2);
    std::fclose(file);
    return bytes;
}

int main()
{
    enum { MOST_RESULT_BYTES = 1 << 16 };
    size_t pool_bytes, row_bytes;
    void *pools = read_file("pools.bin", &pool_bytes), *results = std::malloc(MOST_RESULT_BYTES);
    const TrialRow *rows = (const TrialRow *)read_file("trials.bin", &row_bytes);
    Trial trial;
    cudaMalloc(&trial.pools, pool_bytes);
    cudaMalloc(&trial.results, MOST_RESULT_BYTES);
    cudaMemcpy((void *)trial.pools, pools, pool_bytes, cudaMemcpyHostToDevice);
    FILE *out = std::fopen("results.bin", "wb");
    for (size_t i = 0; i < row_bytes / sizeof *rows; i++) {
        trial.row = rows[i];
        kernels[trial.row.form]<<<1, trial.row.threads, trial.row.tile_words * 4>>>(trial);
        if (cudaError_t error =
                cudaMemcpy(results, trial.results, trial.row.result_words * 4, cudaMemcpyDeviceToHost))
            return std::printf("form %u: %s\n", trial.row.form, cudaGetErrorName(error)), 1;
        std::fwrite(results, 4, trial.row.result_words, out);
    }
    return std::fclose(out);
}

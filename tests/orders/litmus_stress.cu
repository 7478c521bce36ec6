// Follows the generated programs: runs many copies of each on a GPU, and prints "program count outcome..."
// for each outcome that it sees. Other blocks keep the memory system busy, which makes reordering likelier.
#include <cstdio>
#include <map>
#include <vector>

constexpr int MOST_BLOCKS = 4, GROUPS = 64, WARPS = 4, WORDS = 16, NOISY_BLOCKS = 128, ROUNDS = 120;
constexpr int COPIES = GROUPS * 32, SPREAD = 40, NOISE_WORDS = 1 << 16;

__device__ unsigned mix(unsigned value)
{
    value *= 0x9e3779b1u;
    return value ^ value >> 15;
}

// A copy's threads are the same lane of different warps, in blocks that are far apart.
template <class Litmus> __global__ void run(int *memory, int *results, int *ready, int *noise, int round)
{
    if (blockIdx.x >= MOST_BLOCKS * GROUPS) {
        for (int i = 0; i < (round % 4) * 40; i++)
            atomicAdd(&noise[mix(blockIdx.x * 977 + threadIdx.x * i + round) % (round % 3 ? NOISE_WORDS : 64)], 1);
        return;
    }
    int group = blockIdx.x % GROUPS, block = blockIdx.x / GROUPS, copy = group * 32 + threadIdx.x % 32;
    if (threadIdx.x == 0) {
        atomicAdd(&ready[group], 1);
        for (int tries = 0; tries < 2000 && atomicAdd(&ready[group], 0) < MOST_BLOCKS; tries++) {
        }
    }
    __syncthreads();
    for (long start = clock64(); clock64() - start < mix(blockIdx.x * 131 + threadIdx.x / 32 + round * 7919) % 600;) {
    }
    Litmus::run(block, threadIdx.x / 32, memory + copy * SPREAD, COPIES * SPREAD + 1024,
                results + copy * WORDS);
}

struct Row {
    void (*kernel)(int *, int *, int *, int *, int);
    int blocks, threads, reads, locations;
};
#define ROW(number, ...) {run<Litmus##number>, __VA_ARGS__},
static const Row rows[] = {EACH_LITMUS};

int main()
{
    const size_t stride = COPIES * SPREAD + 1024;
    std::vector<int> memory(3 * stride), results(COPIES * WORDS);
    int *on_gpu[4];
    for (int *&words : on_gpu)
        cudaMalloc(&words, memory.size() * sizeof(int));
    for (const Row &row : rows) {
        std::map<std::vector<int>, long> counts;
        for (int round = 0; round < ROUNDS; round++) {
            for (int *words : on_gpu)
                cudaMemset(words, 0, memory.size() * sizeof(int));
            row.kernel<<<MOST_BLOCKS * GROUPS + NOISY_BLOCKS, WARPS * 32>>>(on_gpu[0], on_gpu[1], on_gpu[2], on_gpu[3], round);
            cudaMemcpy(memory.data(), on_gpu[0], memory.size() * sizeof(int), cudaMemcpyDeviceToHost);
            if (cudaMemcpy(results.data(), on_gpu[1], results.size() * sizeof(int), cudaMemcpyDeviceToHost))
                return 1;
            for (int copy = 0; copy < COPIES; copy++) {
                std::vector<int> outcome(&results[copy * WORDS], &results[copy * WORDS + row.reads]);
                for (int location = 0; location < row.locations; location++)
                    outcome.push_back(memory[copy * SPREAD + location * stride]);
                counts[outcome]++;
            }
        }
        for (const auto &[outcome, count] : counts) {
            std::printf("%d %ld", int(&row - rows), count);
            for (int value : outcome)
                std::printf(" %d", value);
            std::printf("\n");
        }
    }
}

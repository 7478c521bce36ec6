// Follows the generated programs: runs the one that the argument names, and appends its outcome to a file.
#include <cstdio>
#include <cstdlib>

template <class Litmus> __global__ void run(int *memory, int *results)
{
    Litmus::run(blockIdx.x, threadIdx.x, memory, 1, results);
}

struct Row {
    void (*kernel)(int *, int *);
    int blocks, threads, reads, locations;
};
#define ROW(number, ...) {run<Litmus##number>, __VA_ARGS__},
static const Row rows[] = {EACH_LITMUS};

int main(int, char **arguments)
{
    const Row &row = rows[std::atoi(arguments[1])];
    int *words, outcome[32];
    cudaMalloc(&words, sizeof outcome);
    cudaMemset(words, 0, sizeof outcome);
    row.kernel<<<row.blocks, row.threads>>>(words + row.reads, words);
    cudaMemcpy(outcome, words, sizeof outcome, cudaMemcpyDeviceToHost);
    FILE *file = std::fopen(arguments[2], "a");
    for (int i = 0; i < row.reads + row.locations; i++)
        std::fprintf(file, "%d ", outcome[i]);
    std::fputc('\n', file);
}

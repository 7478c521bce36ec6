#include "warpbook.h"
#include <cstdlib>

void queue_stereo(const int *left, const int *right, int n, int *left_edges, int *right_edges, int *result,
                  cudaStream_t first, cudaStream_t second);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto left = c.input<int>("left", 2, n).random(0, 255), right = c.input<int>("right", 2, n).random(0, 255);
    auto left_edges = c.scratch<int>("left_edges", n), right_edges = c.scratch<int>("right_edges", n);
    auto result = c.scratch<int>("result", n);
    auto seen = c.output<int>("result, as the caller saw it after each call", 2, n).in(wb::pinned);

    c.reference([&] {
        seen.fill(0);
        for (int i = 0; i < 2 * n; i++)
            if (i % n + 1 < n)
                seen[i] = std::abs(left[i + 1] - left[i]) - std::abs(right[i + 1] - right[i]);
    });
    c.attempt([&] {
        cudaStream_t first, second;
        cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
        for (int at = 0; at < 2 * n; at += n) {
            queue_stereo(left.get() + at, right.get() + at, n, left_edges.get(), right_edges.get(),
                         result.get(), first, second);
            cudaMemcpyAsync(seen.get() + at, result.get(), n * sizeof(int), cudaMemcpyDeviceToHost, first);
            cudaDeviceSynchronize();
        }
        cudaStreamDestroy(first);
        cudaStreamDestroy(second);
    });
}

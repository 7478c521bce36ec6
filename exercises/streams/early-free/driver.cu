#include "warpbook.h"
#include <algorithm>
#include <cstdlib>

void queue_envelope(const int *samples, int n, int *out, cudaStream_t capture, cudaStream_t display);

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto signal = c.input<int>("signal", n).random(-999, 999).in(wb::pinned);
    auto samples = c.scratch<int>("samples", n), out = c.scratch<int>("out", n);
    auto seen = c.output<int>("out, as the caller saw it", n).in(wb::pinned);

    c.reference([&] {
        for (int i = 0; i < n; i++)
            seen[i] = std::max(std::abs(signal[i]), std::abs(signal[std::max(i - 1, 0)]));
    });
    c.attempt([&] {
        cudaStream_t capture, display;
        cudaStreamCreateWithFlags(&capture, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&display, cudaStreamNonBlocking);
        cudaMemcpyAsync(samples.get(), signal.get(), n * sizeof(int), cudaMemcpyHostToDevice, capture);
        queue_envelope(samples.get(), n, out.get(), capture, display);
        cudaMemcpyAsync(seen.get(), out.get(), n * sizeof(int), cudaMemcpyDeviceToHost, display);
        cudaStreamSynchronize(display);
        cudaStreamDestroy(capture);
        cudaStreamDestroy(display);
    });
}

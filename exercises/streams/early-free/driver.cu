#include "warpbook.h"
#include <algorithm>
#include <cstdlib>

void queue_envelope(const int *samples, int n, int *out, cudaStream_t capture, cudaStream_t display);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto signal = c.input<int>("signal", 2, n).random(-999, 999).in(wb::pinned);
    auto samples = c.scratch<int>("samples", n), out = c.scratch<int>("out", n);
    auto seen = c.output<int>("out, as the caller saw it after each call", 2, n).in(wb::pinned);

    c.reference([&] {
        for (int i = 0; i < 2 * n; i++)
            seen[i] = std::max(std::abs(signal[i]), std::abs(signal[i % n ? i - 1 : i]));
    });
    c.attempt([&] {
        cudaStream_t capture, display;
        cudaStreamCreateWithFlags(&capture, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&display, cudaStreamNonBlocking);
        for (int at = 0; at < 2 * n; at += n) {
            cudaMemcpyAsync(samples.get(), signal.get() + at, n * sizeof(int), cudaMemcpyHostToDevice,
                            capture);
            queue_envelope(samples.get(), n, out.get(), capture, display);
            cudaMemcpyAsync(seen.get() + at, out.get(), n * sizeof(int), cudaMemcpyDeviceToHost, display);
            cudaStreamSynchronize(display);
        }
        cudaStreamDestroy(capture);
        cudaStreamDestroy(display);
    });
}

#include "warpbook.h"

constexpr int BINS = 16;

void queue_histogram(const int *pixels, int n, int *bins, cudaStream_t stream);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto pixels = c.input<int>("pixels", 2, n).random(0, 255);
    auto bins = c.input<int>("bins", BINS).random(1, 99);
    auto seen = c.output<int>("bins, as the caller saw them after each call", 2, BINS).in(wb::pinned);

    // Every bin gets a pixel, so that every result is the work of a kernel.
    for (int bin = 0; bin < BINS; bin++)
        pixels(0, bin) = pixels(1, bin) = bin * 16;
    c.reference([&] {
        seen.fill(0);
        for (int i = 0; i < 2 * n; i++)
            seen(i / n, pixels[i] / 16)++;
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        for (int call = 0; call < 2; call++) {
            queue_histogram(pixels.get() + call * n, n, bins.get(), stream);
            cudaMemcpyAsync(seen.get() + call * BINS, bins.get(), BINS * sizeof(int), cudaMemcpyDeviceToHost,
                            stream);
            cudaDeviceSynchronize();
        }
        cudaStreamDestroy(stream);
    });
}

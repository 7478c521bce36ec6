#include "warpbook.h"

constexpr int BINS = 16;

void queue_histogram(const int *pixels, int n, int *bins, cudaStream_t stream);

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto pixels = c.input<int>("pixels", n).random(0, 255);
    auto bins = c.input<int>("bins", BINS).random(1, 99);
    auto seen = c.output<int>("bins, as the caller saw them", BINS).in(wb::pinned);

    // Every bin gets a pixel, so that every result is the work of a kernel.
    for (int bin = 0; bin < BINS; bin++)
        pixels[bin] = bin * 16;
    c.reference([&] {
        seen.fill(0);
        for (int pixel : pixels)
            seen[pixel / 16]++;
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        queue_histogram(pixels.get(), n, bins.get(), stream);
        cudaMemcpyAsync(seen.get(), bins.get(), BINS * sizeof(int), cudaMemcpyDeviceToHost, stream);
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    });
}

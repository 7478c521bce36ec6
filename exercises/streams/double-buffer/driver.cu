#include "warpbook.h"

#include <algorithm>

constexpr int CHUNK = 256;

void queue_power(const int *recording, int n, int *buffers, int *power, cudaStream_t upload,
                 cudaStream_t compute);

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto recording = c.input<int>("recording", n).random(-999, 999).in(wb::pinned);
    auto buffers = c.input<int>("buffers", 2 * CHUNK);
    auto power = c.output<int>("power", n).in(wb::pinned);

    c.reference([&] {
        for (int i = 0; i < n; i++)
            power[i] = recording[i] * recording[i];
    });
    c.attempt([&] {
        cudaStream_t upload, compute;
        cudaStreamCreateWithFlags(&upload, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&compute, cudaStreamNonBlocking);
        queue_power(recording.get(), n, buffers.get(), power.get(), upload, compute);
        cudaStreamSynchronize(compute);
        cudaStreamDestroy(upload);
        cudaStreamDestroy(compute);
        buffers.fetch();
        auto untouched = std::count(buffers.begin(), buffers.end(), 0);
        warpbook_sim_measure("buffer_words_filled", 2 * CHUNK - untouched);
    });
}

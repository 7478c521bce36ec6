#include "warpbook.h"

#include <algorithm>

constexpr int CHUNK = 256;

void queue_power(const int *recording, int n, int *buffers, int *power, cudaStream_t upload,
                 cudaStream_t compute);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto recording = c.input<int>("recording", 2, n).random(-999, 999).in(wb::pinned);
    auto buffers = c.input<int>("buffers", 2 * CHUNK);
    auto power = c.output<int>("power (a row for each call)", 2, n).in(wb::pinned);

    c.reference([&] {
        for (int i = 0; i < 2 * n; i++)
            power[i] = recording[i] * recording[i];
    });
    c.attempt([&] {
        cudaStream_t upload, compute;
        cudaStreamCreateWithFlags(&upload, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&compute, cudaStreamNonBlocking);
        for (int at = 0; at < 2 * n; at += n) {
            queue_power(recording.get() + at, n, buffers.get(), power.get() + at, upload, compute);
            cudaStreamSynchronize(compute);
        }
        cudaStreamDestroy(upload);
        cudaStreamDestroy(compute);
        buffers.fetch();
        auto untouched = std::count(buffers.begin(), buffers.end(), 0);
        warpbook_sim_measure("buffer_words_filled", 2 * CHUNK - untouched);
    });
}

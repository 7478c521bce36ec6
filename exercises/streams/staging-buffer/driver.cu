#include "warpbook.h"

constexpr int CHUNK = 256;

void queue_power(const int *recording, int n, int *staging, int *chunk, int *power, cudaStream_t stream);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto recording = c.input<int>("recording", 2, n).random(-999, 999).in(wb::pageable);
    auto staging = c.scratch<int>("staging", CHUNK).in(wb::pinned);
    auto chunk = c.scratch<int>("chunk", CHUNK);
    auto power = c.output<int>("power (a row for each call)", 2, n).in(wb::pinned);

    c.reference([&] {
        for (int i = 0; i < 2 * n; i++)
            power[i] = recording[i] * recording[i];
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        for (int at = 0; at < 2 * n; at += n) {
            queue_power(recording.get() + at, n, staging.get(), chunk.get(), power.get() + at, stream);
            cudaStreamSynchronize(stream);
        }
        cudaStreamDestroy(stream);
    });
}

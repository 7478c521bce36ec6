#include "warpbook.h"

constexpr int CHUNK = 256;

void queue_power(const int *recording, int n, int *staging, int *chunk, int *power, cudaStream_t stream);

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto recording = c.input<int>("recording", n).random(-999, 999).in(wb::pageable);
    auto staging = c.scratch<int>("staging", CHUNK).in(wb::pinned);
    auto chunk = c.scratch<int>("chunk", CHUNK);
    auto power = c.output<int>("power", n).in(wb::pinned);

    c.reference([&] {
        for (int i = 0; i < n; i++)
            power[i] = recording[i] * recording[i];
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        queue_power(recording.get(), n, staging.get(), chunk.get(), power.get(), stream);
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    });
}

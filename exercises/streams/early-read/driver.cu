#include "warpbook.h"

int total_loud(const int *samples, int seconds, int limit, int *on_device, int *counts, cudaStream_t stream);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int seconds = c.integer("seconds"), limit = c.random(300, 700), totals[2] = {};
    auto samples = c.input<int>("samples", 2 * seconds, 128).random(0, 999);
    auto on_device = c.scratch<int>("on_device", 2, seconds);
    auto counts = c.inout<int>("counts (a row for each call)", 2, seconds).random(0, 128).in(wb::pinned);

    c.reference([&] {
        for (int second = 0; second < 2 * seconds; second++) {
            counts[second] = 0;
            for (int i = 0; i < 128; i++)
                counts[second] += samples(second, i) > limit;
            totals[second / seconds] += counts[second];
        }
        c.result("total (one for each call)", totals, 2);
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        for (int call = 0, at = 0; call < 2; call++, at += seconds)
            totals[call] = total_loud(samples.get() + at * 128, seconds, limit, on_device.get() + at,
                                      counts.get() + at, stream);
        c.result("total (one for each call)", totals, 2);
        cudaStreamDestroy(stream);
    });
}

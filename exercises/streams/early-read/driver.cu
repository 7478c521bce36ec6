#include "warpbook.h"

int total_loud(const int *samples, int seconds, int limit, int *on_device, int *counts, cudaStream_t stream);

void drive(wb::Case &c)
{
    int seconds = c.integer("seconds"), limit = c.random(300, 700);
    auto samples = c.input<int>("samples", seconds, 128).random(0, 999);
    auto on_device = c.scratch<int>("on_device", seconds);
    auto counts = c.inout<int>("counts", seconds).random(0, 128).in(wb::pinned);

    c.reference([&] {
        int total = 0;
        for (int second = 0; second < seconds; second++) {
            counts[second] = 0;
            for (int i = 0; i < 128; i++)
                counts[second] += samples(second, i) > limit;
            total += counts[second];
        }
        c.result("total", total);
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        c.result("total", total_loud(samples.get(), seconds, limit, on_device.get(), counts.get(), stream));
        cudaStreamDestroy(stream);
    });
}

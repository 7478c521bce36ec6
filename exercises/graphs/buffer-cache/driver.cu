#include "warpbook.h"

struct Cache;
Cache *new_cache();
void queue_peaks(Cache *cache, const int *samples, int n, int *out, cudaStream_t stream);

void drive(wb::Case &c)
{
    int n = c.integer("n"), requests = c.integer("requests");
    auto samples = c.input<int>("samples", requests, n).random(0, 999);
    auto out = c.output<int>("out", requests, n);

    c.reference([&] {
        out.fill(0);
        for (int r = 0; r < requests; r++)
            for (int i = 1; i + 1 < n; i++)
                if (samples(r, i) > samples(r, i - 1) && samples(r, i) > samples(r, i + 1))
                    out(r, i) = samples(r, i) - samples(r, i - 1);
    });
    c.attempt([&] {
        cudaStream_t streams[2];
        for (cudaStream_t &stream : streams)
            cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        Cache *cache = new_cache();
        for (int r = 0; r < requests; r++)
            queue_peaks(cache, samples.get() + r * n, n, out.get() + r * n, streams[r % 2]);
        for (cudaStream_t stream : streams)
            cudaStreamDestroy(stream);
    });
}

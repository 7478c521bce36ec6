#include "warpbook.h"
#include <cstdlib>

void count_clipped(const int *samples, int n, int limit, int *clipped);

void drive(wb::Case &c)
{
    int n = c.integer("n"), limit = c.random(500, 800);
    auto samples = c.input<int>("samples", n).random(-999, 999);
    auto clipped = c.inout<int>("clipped", 1).random(1000, 9999);
    samples[n - 1] = limit + 1;

    c.reference([&] {
        clipped[0] = 0;
        for (int sample : samples)
            clipped[0] += std::abs(sample) > limit;
    });
    c.attempt([&] { count_clipped(samples.get(), n, limit, clipped.get()); });
}

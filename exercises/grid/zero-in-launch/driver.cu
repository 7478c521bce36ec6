#include "warpbook.h"
#include <cstdlib>

void count_clipped(const int *samples, int n, int limit, int *clipped);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n"), limit = c.random(500, 800);
    auto samples = c.input<int>("samples", 2, n).random(-999, 999);
    auto clipped = c.inout<int>("clipped (one for each call)", 2).random(1000, 9999);
    samples(0, n - 1) = samples(1, n - 1) = limit + 1;

    c.reference([&] {
        clipped.fill(0);
        for (int i = 0; i < 2 * n; i++)
            clipped[i / n] += std::abs(samples[i]) > limit;
    });
    c.attempt([&] {
        for (int call = 0; call < 2; call++) {
            count_clipped(samples.get() + call * n, n, limit, clipped.get() + call);
            cudaDeviceSynchronize();
        }
    });
}

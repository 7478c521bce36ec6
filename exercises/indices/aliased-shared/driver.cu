#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto samples = c.input<int>("samples", n).random(-999, 999);
    auto confidence = c.input<short>("confidence", n).random(1, 9);
    auto out = c.output<int>("out", n);

    c.reference([&] {
        for (int t = 0; t < n; t++) {
            out[t] = 0;
            for (int i = t - 1; i <= t + 1; i++)
                out[t] += i >= 0 && i < n ? confidence[i] * samples[i] : 0;
        }
    });
    c.attempt([&] { c.launch("smooth", {1, n, 8 * size_t(n)}, samples, confidence, n, out); });
}

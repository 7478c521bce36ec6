#include "warpbook.h"

void double_all(const float *in, float *out, int n);

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto in = c.input<float>("in", n).random(1, 9).in(wb::pinned);
    auto out = c.output<float>("out", n).in(wb::pinned);
    c.reference([&] {
        for (int i = 0; i < n; i++)
            out[i] = 2 * in[i];
    });
    c.attempt([&] { double_all(in.get(), out.get(), n); });
}

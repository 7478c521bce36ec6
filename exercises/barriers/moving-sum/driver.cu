#include "warpbook.h"

constexpr int BLOCK = 64, RADIUS = 4;

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto in = c.input<int>("in", n).random(1, 99);
    auto out = c.output<int>("out", n);

    c.reference([&] {
        out.fill(0);
        for (int i = 0; i < n; i++)
            for (int k = i - RADIUS; k <= i + RADIUS; k++)
                out[i] += k >= 0 && k < n ? in[k] : 0;
    });
    c.attempt([&] { c.launch("moving_sum", {wb::blocks(n, BLOCK), BLOCK, 1024}, in, n, out); });
}

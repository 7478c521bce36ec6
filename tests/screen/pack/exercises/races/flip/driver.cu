#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto out = c.output<int>("out", n);
    c.reference([&] {
        for (int i = 0; i < n; i++)
            out[i] = 100 + n - 1 - i;
    });
    c.attempt([&] { c.launch("count_down", {1, n}, out, n); });
}

#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto out = c.output<int>("out", 8, n / 8);
    c.reference([&] {
        for (int i = 0; i < n; i++)
            out[i] = i;
    });
    c.attempt([&] { c.launch("number", {1, n}, out); });
}

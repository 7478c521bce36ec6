#include "warpbook.h"

void fill(int *out, int n);

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto out = c.output<int>("out", n);
    c.reference([&] {
        for (int i = 0; i < n; i++)
            out[i] = 2 * i;
    });
    c.attempt([&] { fill(out.get(), n); });
}

#include "warpbook.h"

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), columns = c.integer("columns"), n = rows * columns;
    auto in = c.input<int>("in", n).random(-999, 999);
    auto out = c.output<int>("out", rows, columns);
    c.reference([&] {
        for (int i = 0; i < n; i++)
            out[i] = in[n - 1 - i];
    });
    c.attempt([&] { c.launch("flip", {1, n, n * sizeof(int)}, in, out, n); });
}

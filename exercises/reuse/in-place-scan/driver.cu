#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto data = c.inout<int>("data", n).random(-20, 99);
    c.reference([&] {
        for (int i = 1; i < n; i++)
            data[i] += data[i - 1];
    });
    c.attempt([&] { c.launch("running_totals", {1, n, 3 * n * sizeof(int)}, data, n); });
}

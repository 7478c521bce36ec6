#include "warpbook.h"
#include <algorithm>

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto data = c.inout<int>("data", n);
    // In falling order, so that every pair has to be exchanged.
    for (int i = 0; i < n; i++)
        data[i] = 10 * (n - i) + c.random(0, 9);

    c.reference([&] { std::sort(data.begin(), data.end()); });
    c.attempt([&] { c.launch("sort_values", {1, n, 1024}, data, n); });
}

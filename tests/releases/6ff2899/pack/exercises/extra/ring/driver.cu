// warpbook.h describes all that a driver can do.
#include "warpbook.h"
#include <algorithm>

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto data = c.inout<int>("data", n).random(1, 999);
    c.reference([&] { std::rotate(data.begin(), data.begin() + 1, data.end()); });
    c.attempt([&] { c.launch("rotate", {1, n}, data, n); });
}

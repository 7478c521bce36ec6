#include "warpbook.h"
#include <algorithm>

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto data = c.inout<int>("data", n).random(1, 999);
    c.reference([&] { std::reverse(data.begin(), data.end()); });
    c.attempt([&] { c.launch("reverse", {1, n}, data, n); });
}

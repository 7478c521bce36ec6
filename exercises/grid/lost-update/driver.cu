#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto ages = c.input<int>("ages", n).random(0, c.integer("oldest"));
    auto bins = c.inout<int>("bins", 12);

    c.reference([&] {
        for (int age : ages)
            bins[age / 10]++;
    });
    c.attempt([&] { c.launch("count_ages", {wb::blocks(n, 128), 128, 2048}, ages, n, bins); });
}

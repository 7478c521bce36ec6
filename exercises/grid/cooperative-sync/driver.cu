#include "warpbook.h"
#include <vector>

void drive(wb::Case &c)
{
    int n = c.integer("n"), blocks = c.integer("blocks"), rounds = c.integer("rounds");
    auto heat = c.inout<int>("heat", n).random(0, 9999);
    auto spare = c.scratch<int>("spare", n);

    c.reference([&] {
        for (int round = 0; round < rounds; round++) {
            std::vector<int> now(heat.begin(), heat.end());
            for (int i = 0; i < n; i++)
                heat[i] = (now[(i + n - 1) % n] + 2 * now[i] + now[(i + 1) % n]) / 4;
        }
    });
    c.attempt([&] { c.launch_cooperative("spread", {blocks, 64, 1024}, heat, spare, n, rounds); });
}

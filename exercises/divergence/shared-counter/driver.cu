#include "warpbook.h"
#include <vector>

void drive(wb::Case &c)
{
    int n = c.integer("n"), threads = c.integer("threads"), rounds = c.integer("rounds");
    auto heat = c.inout<int>("heat", n).random(0, 9999);

    c.reference([&] {
        for (int round = 0; round < rounds; round++) {
            std::vector<int> now(heat.begin(), heat.end());
            for (int i = 0; i < n; i++)
                heat[i] = (now[(i + n - 1) % n] + 2 * now[i] + now[(i + 1) % n]) / 4;
        }
    });
    c.attempt([&] { c.launch("spread", {1, threads, 4 * n * sizeof(int)}, heat, n, rounds); });
}

#include "warpbook.h"
#include <vector>

void drive(wb::Case &c)
{
    int n = c.integer("n"), rounds = c.integer("rounds");
    auto values = c.inout<int>("values", n).random(0, 999);

    c.reference([&] {
        for (int round = 0; round < rounds; round++) {
            std::vector<int> old(values.begin(), values.end());
            for (int t = 0; t < n; t++)
                values[t] = (old[t] * 31 + 7) % 1000 + old[(t + n - 1) % n];
        }
    });
    c.attempt([&] { c.launch("pass_round", {1, n}, values, rounds); });
}

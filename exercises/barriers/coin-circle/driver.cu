#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto coins = c.input<int>("coins", n).random(10, 99);
    auto lead = c.output<int>("lead", n);

    auto purse = [&](int t) { return coins[t % n] - coins[t % n] / 2 + coins[(t + n - 1) % n] / 2; };
    c.reference([&] {
        for (int t = 0; t < n; t++)
            lead[t] = purse(t) - purse(t + n - 1);
    });
    c.attempt([&] { c.launch("share", {1, n}, coins, n, lead); });
}

#include "warpbook.h"
#include <vector>

void drive(wb::Case &c)
{
    int n = c.integer("n"), threads = c.integer("threads"), count = c.integer("readings");
    auto heat = c.inout<int>("heat", n).random(0, 9999);
    auto sensors = c.input<int>("sensors", count).random(0, n - 1);
    auto readings = c.output<int>("readings", count);

    c.reference([&] {
        for (int first = 0; first < count; first += threads) {
            std::vector<int> now(heat.begin(), heat.end());
            for (int r = first; r < first + threads && r < count; r++)
                readings[r] = now[sensors[r]];
            for (int i = 0; i < n; i++)
                heat[i] = (now[(i + n - 1) % n] + 2 * now[i] + now[(i + 1) % n]) / 4;
        }
    });
    size_t shared = 4 * n * sizeof(int);
    c.attempt([&] { c.launch("spread", {1, threads, shared}, heat, n, sensors, readings, count); });
}

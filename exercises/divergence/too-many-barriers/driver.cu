#include "warpbook.h"
#include <algorithm>
#include <vector>

void drive(wb::Case &c)
{
    int n = c.integer("n"), rounds = c.integer("rounds");
    auto heat = c.inout<int>("heat", n).random(0, 9999);
    auto peaks = c.output<int>("peaks", n);

    c.reference([&] {
        std::copy(heat.begin(), heat.end(), peaks.begin());
        for (int round = 0; round < rounds; round++) {
            std::vector<int> now(heat.begin(), heat.end());
            for (int i = 0; i < n; i++) {
                heat[i] = (now[(i + n - 1) % n] + 2 * now[i] + now[(i + 1) % n]) / 4;
                peaks[i] = std::max(peaks[i], heat[i]);
            }
        }
    });
    c.attempt([&] { c.launch("spread", {1, n, 4096}, heat, peaks, n, rounds); });
}

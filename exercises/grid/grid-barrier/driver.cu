#include "warpbook.h"

void normalise_levels(int *levels, int n);

void drive(wb::Case &c)
{
    int n = c.integer("n"), peak = c.random(6000, 9000);
    auto levels = c.inout<int>("levels", n).random(0, 5000);
    levels[c.integer("peak_at")] = peak;

    c.reference([&] {
        for (int &level : levels)
            level = level * 1000 / peak;
    });
    c.attempt([&] { normalise_levels(levels.get(), n); });
}

#include "warpbook.h"

void normalise_levels(int *levels, int n);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n"), peak = c.random(6000, 9000), second_peak = c.random(2000, 3000);
    auto levels = c.inout<int>("levels", n).random(0, 5000);
    auto second = c.inout<int>("levels of the second call", 200).random(0, 1000);
    levels[c.integer("peak_at")] = peak;
    second[150] = second_peak;

    c.reference([&] {
        for (int &level : levels)
            level = level * 1000 / peak;
        for (int &level : second)
            level = level * 1000 / second_peak;
    });
    c.attempt([&] {
        normalise_levels(levels.get(), n);
        cudaDeviceSynchronize();
        normalise_levels(second.get(), second.size());
    });
}

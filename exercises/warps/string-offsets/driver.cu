#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto lengths = c.input<int>("lengths", n).random(0, 40);
    auto offsets = c.output<int>("offsets", n);

    c.reference([&] {
        for (int i = 0, sum = 0; i < n; sum += lengths[i++])
            offsets[i] = sum;
    });
    c.attempt([&] { c.launch("offsets_of", {1, 128, 4096}, lengths, n, offsets); });
}

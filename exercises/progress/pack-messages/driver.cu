#include "warpbook.h"

constexpr int LONGEST = 8;
// Three such blocks fit on an SM of the simulated GPU, which is 324 in all.
constexpr size_t SHARED = 47 * 1024;

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto rows = c.input<int>("rows", n, LONGEST).random(1, 999);
    auto lengths = c.input<int>("lengths", n).random(1, LONGEST);
    auto ends = c.input<int>("ends", n), spare = c.input<int>("spare", 1);
    auto packed = c.output<int>("packed", n * LONGEST);

    c.reference([&] {
        for (int message = 0, end = 0; message < n; message++)
            for (int i = 0; i < lengths[message]; i++)
                packed[end++] = rows(message, i);
    });
    c.attempt([&] { c.launch("pack", {n, LONGEST, SHARED}, rows, lengths, ends, spare, packed); });
}

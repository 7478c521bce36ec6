#include "warpbook.h"

// Three such blocks fit on an SM of the simulated GPU, which is 324 in all.
constexpr size_t SHARED = 47 * 1024;

void drive(wb::Case &c)
{
    int n = c.integer("n"), tiles = wb::blocks(n, 32);
    auto in = c.input<int>("in", n).random(-9, 9);
    auto status = c.input<unsigned long long>("status", tiles);
    auto counter = c.input<int>("counter", 1);
    auto out = c.output<int>("out", n);
    // The first tile adds up to 0, which must not be taken for "not yet published".
    for (int i = 1; i < 32 && i < n; i += 2)
        in[i] = -in[i - 1];

    c.reference([&] {
        for (int i = 0, sum = 0; i < n; i++)
            out[i] = sum += in[i];
    });
    c.attempt([&] { c.launch("scan", {tiles, 32, SHARED}, in, n, status, counter, out); });
}

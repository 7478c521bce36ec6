#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n"), blocks = wb::blocks(n, 256);
    auto values = c.input<int>("values", n).random(-99, 999);
    auto sums = c.output<int>("sums", blocks);

    c.reference([&] {
        sums.fill(0);
        for (int i = 0; i < n; i++)
            sums[i / 256] += values[i];
    });
    c.attempt([&] { c.launch("block_sums", {blocks, 256, 2048}, values, n, sums); });
}

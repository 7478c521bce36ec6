#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n"), blocks = (n + 255) / 256;
    auto values = c.input<int>("values", n).random(-999, 999);
    auto sums = c.output<int>("sums", blocks);

    c.reference([&] {
        for (int i = 0; i < n; i++)
            sums[i / 256] = (i % 256 ? sums[i / 256] : 0) + values[i];
    });
    c.attempt([&] { c.launch("block_sums", {blocks, 256}, values, sums, n); });
}

#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n"), blocks = wb::blocks(n, 64);
    auto values = c.input<int>("values", n).random(-99, 999);
    auto partial = c.scratch<int>("partial", blocks);
    auto finished = c.input<unsigned>("finished", 1);
    auto total = c.output<int>("total", 1);

    c.reference([&] {
        total[0] = 0;
        for (int value : values)
            total[0] += value;
    });
    c.attempt([&] { c.launch("add_up", {blocks, 64, 1024}, values, n, partial, finished, total); });
}

#include "warpbook.h"

constexpr int WIDTH = 64;

void drive(wb::Case &c)
{
    int rows = c.integer("rows");
    auto table = c.input<int>("table", rows, WIDTH).random(1, 99);
    auto out = c.output<int>("out", WIDTH);

    c.reference([&] {
        out.fill(0);
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < WIDTH; x++)
                out[x] += (y + 1) * table(y, x);
    });
    c.attempt([&] { c.launch("weighted_columns", {1, WIDTH, 1024}, table, rows, out); });
}

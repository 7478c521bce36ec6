#include "warpbook.h"

void drive(wb::Case &c)
{
    int tiles = c.integer("tiles");
    auto in = c.input<int>("in", tiles, 32).random(1, 30);
    auto out = c.output<int>("out", 32);

    c.reference([&] {
        out.fill(0);
        for (int tile = 0; tile < tiles; tile++)
            for (int lane = 0; lane < 32; lane++)
                out[lane] += in(tile, lane) * in(tile, 31 - lane);
    });
    c.attempt([&] { c.launch("correlate", {1, 64}, in, tiles, out); });
}

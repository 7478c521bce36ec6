#include "warpbook.h"

constexpr int TILE = 32;

void drive(wb::Case &c)
{
    int tiles = c.integer("tiles"), length = tiles * TILE;
    auto matrix = c.input<int>("matrix", length, TILE).random(-9, 9);
    auto x = c.input<int>("x", length).random(1, 9);
    auto out = c.output<int>("out", TILE);

    c.reference([&] {
        out.fill(0);
        for (int k = 0; k < length; k++)
            for (int t = 0; t < TILE; t++)
                out[t] += matrix(k, t) * x[k];
    });
    c.attempt([&] { c.launch("matrix_vector", {1, TILE, 1024}, matrix, x, tiles, out); });
}

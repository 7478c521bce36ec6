#include "warpbook.h"

constexpr int TILE = 8;

void drive(wb::Case &c)
{
    int m = c.integer("m"), n = c.integer("n"), dims = c.integer("dims");
    auto a = c.input<int>("a", m, dims).random(-9, 9), b = c.input<int>("b", n, dims).random(-9, 9);
    auto out = c.output<int>("out", m, n);

    c.reference([&] {
        out.fill(0);
        for (int i = 0; i < m; i++)
            for (int j = 0; j < n; j++)
                for (int k = 0; k < dims; k++)
                    out(i, j) += (a(i, k) - b(j, k)) * (a(i, k) - b(j, k));
    });
    wb::Launch shape({wb::blocks(n, TILE), wb::blocks(m, TILE)}, {TILE, TILE}, 4096);
    c.attempt([&] { c.launch("distances", shape, a, b, m, n, dims, out); });
}

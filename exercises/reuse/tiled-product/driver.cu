#include "warpbook.h"

constexpr int TILE = 16;

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), inner = c.integer("inner"), cols = c.integer("cols");
    auto a = c.input<int>("a", rows, inner).random(-9, 9);
    auto b = c.input<int>("b", inner, cols).random(-9, 9);
    auto product = c.output<int>("c", rows, cols);

    c.reference([&] {
        product.fill(0);
        for (int row = 0; row < rows; row++)
            for (int col = 0; col < cols; col++)
                for (int k = 0; k < inner; k++)
                    product(row, col) += a(row, k) * b(k, col);
    });
    wb::Launch shape({wb::blocks(cols, TILE), wb::blocks(rows, TILE)}, {TILE, TILE}, 8192);
    c.attempt([&] { c.launch("product", shape, a, b, product, rows, inner, cols); });
}

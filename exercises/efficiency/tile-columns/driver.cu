#include "warpbook.h"

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), cols = c.integer("cols");
    auto in = c.input<float>("in", rows, cols).random(-1, 1);
    auto out = c.output<float>("out", cols, rows);

    c.reference([&] {
        for (int row = 0; row < rows; row++)
            for (int col = 0; col < cols; col++)
                out(col, row) = in(row, col);
    });
    c.attempt([&] {
        c.launch("transpose", {{(cols + 31) / 32, (rows + 31) / 32}, {32, 8}}, in, out, rows, cols);
    });
}

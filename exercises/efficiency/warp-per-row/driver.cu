#include "warpbook.h"

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), cols = c.integer("cols");
    auto matrix = c.input<int>("matrix", rows, cols).random(-99, 99);
    auto sums = c.inout<int>("sums", rows);
    for (int row = 0; row < rows; row++)
        sums[row] = 0;

    c.reference([&] {
        for (int row = 0; row < rows; row++)
            for (int col = 0; col < cols; col++)
                sums[row] += matrix(row, col);
    });
    c.attempt([&] { c.launch("sum_rows", {(rows + 7) / 8, 256}, matrix, sums, rows, cols); });
}

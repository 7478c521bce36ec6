#include "warpbook.h"

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), cols = c.integer("cols");
    auto table = c.inout<int>("table", rows, cols).random(0, 99);
    auto ready = c.input<int>("ready", rows);

    c.reference([&] {
        for (int row = 1; row < rows; row++)
            for (int col = 0; col < cols; col++)
                table(row, col) += table(row - 1, col);
    });
    c.attempt([&] { c.launch_cooperative("accumulate", {rows, cols, 1024}, table, ready); });
}

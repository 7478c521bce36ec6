#include "warpbook.h"
#include <initializer_list>

void expected_counts(const int *table, int rows, int cols, int *out);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int rows = c.integer("rows"), cols = c.integer("cols");
    auto table = c.input<int>("table", 2 * rows, cols).random(1, 99);
    auto out = c.output<int>("out (both calls)", 2 * rows, cols);

    c.reference([&] {
        for (int row = 0; row < 2 * rows; row++)
            for (int col = 0; col < cols; col++) {
                int row_sum = 0, column_sum = 0;
                for (int i = 0; i < cols; i++)
                    row_sum += table(row, i);
                for (int i = 0; i < rows; i++)
                    column_sum += table(row / rows * rows + i, col);
                out(row, col) = row_sum * column_sum;
            }
    });
    c.attempt([&] {
        for (int at : {0, rows * cols})
            expected_counts(table.get() + at, rows, cols, out.get() + at);
    });
}

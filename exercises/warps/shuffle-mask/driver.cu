#include "warpbook.h"
#include <algorithm>

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), width = c.integer("width");
    auto readings = c.input<int>("readings", rows, width).random(c.integer("low"), c.integer("high"));
    auto warmest = c.output<int>("warmest", rows);
    readings(0, width - 1) = c.integer("high") + 1;

    c.reference([&] {
        for (int row = 0; row < rows; row++)
            warmest[row] = *std::max_element(&readings(row, 0), &readings(row, 0) + width);
    });
    c.attempt([&] { c.launch("row_maxima", {1, 32 * rows, 2048}, readings, width, warmest); });
}

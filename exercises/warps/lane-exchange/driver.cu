#include "warpbook.h"

void drive(wb::Case &c)
{
    int count = c.integer("rows");
    auto rows = c.inout<int>("rows", count, 32).random(0, 999);

    c.reference([&] {
        for (int row = 0; row < count; row++) {
            int first = rows(row, 0);
            for (int i = 0; i < 32; i++)
                rows(row, i) = (i < 31 ? rows(row, i + 1) : first) - rows(row, i);
        }
    });
    c.attempt([&] { c.launch("steps", {1, 128, 2048}, rows, count); });
}

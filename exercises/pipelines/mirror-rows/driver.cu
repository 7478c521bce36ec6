#include "warpbook.h"

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), width = c.integer("width");
    auto image = c.input<int>("image", rows, width).random(0, 255);
    auto out = c.output<int>("out", rows, width);

    c.reference([&] {
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < width; x++)
                out(y, x) = image(y, x) + image(y, width - 1 - x);
    });
    c.attempt([&] { c.launch("add_mirror", {1, width, 2048}, image, rows, out); });
}

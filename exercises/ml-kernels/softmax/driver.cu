#include "warpbook.h"
#include <cmath>

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), width = c.integer("width"), centre = c.integer("centre");
    auto logits = c.input<float>("logits", rows, width).random(centre - 4, centre + 4);
    auto out = c.output<float>("out", rows, width);

    c.reference([&] {
        for (int row = 0; row < rows; row++) {
            double sum = 0;
            for (int i = 0; i < width; i++)
                sum += std::exp(double(logits(row, i)) - centre);
            for (int i = 0; i < width; i++)
                out(row, i) = std::exp(double(logits(row, i)) - centre) / sum;
        }
    });
    c.attempt([&] { c.launch("softmax", {rows, 128, 2048}, logits, width, out); });
}

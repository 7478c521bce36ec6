#include "warpbook.h"
#include <algorithm>
#include <cmath>

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), width = c.integer("width"), centre = c.integer("centre");
    auto logits = c.input<float>("logits", rows, width).random(centre - 4, centre + 4);
    auto out = c.output<float>("out", rows, width);
    // Each row has its peak in another warp's share, and the last in a thread's second round.
    if (int peak = c.integer("peak", 0))
        for (int row = 0; row < rows; row++)
            logits(row, 32 * row + c.random(1, 31)) = peak;

    c.reference([&] {
        for (int row = 0; row < rows; row++) {
            double top = *std::max_element(&logits(row, 0), &logits(row, 0) + width), sum = 0;
            for (int i = 0; i < width; i++)
                sum += std::exp(logits(row, i) - top);
            for (int i = 0; i < width; i++)
                out(row, i) = std::exp(logits(row, i) - top) / sum;
        }
    });
    c.attempt([&] { c.launch("softmax", {rows, 128, 2048}, logits, width, out); });
}

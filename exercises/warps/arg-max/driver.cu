#include "warpbook.h"
#include <algorithm>

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), width = c.integer("width"), high = c.integer("high");
    auto scores = c.input<int>("scores", rows, width).random(c.integer("low"), high);
    auto best = c.output<int>("best", rows);
    // A tie in which the lower position belongs to the higher thread.
    if (width > 128)
        scores(0, c.random(70, 127)) = scores(0, 128) = high + 1;
    // Only atomics that change memory are counted. In a sorted row, nearly every atomicMax does.
    if (int slope = c.integer("slope", 0))
        for (int row = 0; row < rows; row++)
            for (int i = 0; i < width; i++)
                scores(row, i) = row % 2 ? -slope * i : slope * i;

    c.reference([&] {
        for (int row = 0; row < rows; row++)
            best[row] = std::max_element(&scores(row, 0), &scores(row, 0) + width) - &scores(row, 0);
    });
    c.attempt([&] { c.launch("arg_max", {rows, 128, 2048}, scores, width, best); });
}

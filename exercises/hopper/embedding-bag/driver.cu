#include "warpbook.h"

constexpr int WIDTH = 64, BAG = 4, PADDING = -1, WORDS = 9;

void drive(wb::Case &c)
{
    int bags = c.integer("bags"), padded = c.integer("padded");
    auto table = c.input<int>("table", WORDS, WIDTH).random(1, 99);
    auto ids = c.input<int>("ids", bags, BAG).random(0, WORDS - 1);
    auto out = c.output<int>("out", bags, WIDTH);

    // Bag b has b paddings, at varying places.
    for (int bag = 0; padded && bag < bags; bag++)
        for (int i = 0; i < bag; i++)
            ids(bag, (bag + i) % BAG) = PADDING;
    c.reference([&] {
        out.fill(0);
        for (int i = 0; i < bags * BAG; i++)
            for (int x = 0; ids[i] != PADDING && x < WIDTH; x++)
                out(i / BAG, x) += table(ids[i], x);
    });
    c.attempt([&] { c.launch("add_rows", {bags, WIDTH}, table, ids, out); });
}

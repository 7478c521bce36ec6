#include "warpbook.h"

void drive(wb::Case &c)
{
    int blocks = c.integer("blocks"), rounds = c.integer("rounds");
    auto news = c.inout<int>("news", rounds + 1, blocks);
    auto counters = c.input<int>("counters", 2);
    for (int block = 0; block < blocks; block++)
        news[block] = c.random(1, 9);

    c.reference([&] {
        for (int row = 1; row <= rounds; row++)
            for (int block = 0; block < blocks; block++)
                news(row, block) = news(row - 1, block) + news(row - 1, (block + 1) % blocks);
    });
    c.attempt([&] { c.launch_cooperative("gossip", {blocks, 1}, news, rounds, counters); });
}

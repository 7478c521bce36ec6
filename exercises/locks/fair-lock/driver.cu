#include "warpbook.h"
#include <algorithm>

constexpr int ROOM = 16, BLOCK = 4;

void drive(wb::Case &c)
{
    int n = c.integer("n"), count = c.integer("lots");
    auto lots = c.input<int>("lots", n), bids = c.input<int>("bids", n).random(1, 999);
    auto lists = c.inout<int>("lists", count, ROOM);
    auto lengths = c.inout<int>("lengths", count);
    auto locks = c.inout<int>("locks (next, serving)", count, 2);
    // Each lot has bidders in the same block and in different blocks.
    for (int i = 0; i < n; i++)
        lots[i] = i / 2 % count;

    c.reference([&] {
        for (int i = 0; i < n; i++)
            lists(lots[i], lengths[lots[i]]++) = bids[i];
        for (int lot = 0; lot < count; lot++) {
            std::sort(&lists(lot, 0), &lists(lot, 0) + ROOM, [](int a, int b) { return a > b; });
            locks(lot, 0) = locks(lot, 1) = lengths[lot];
        }
    });
    wb::Launch shape(wb::blocks(n, BLOCK), BLOCK);
    c.attempt([&] { c.launch("place_bids", shape, lots, bids, n, locks, lengths, lists); });
}

#include "warpbook.h"
#include <algorithm>

constexpr int ROOM = 16, BLOCK = 4;

// A lock that gives out a number only when it is free serves threads in any order. Here it hangs.
static void drive_queue(wb::Case &c, int threads)
{
    auto lock = c.inout<int>("lock (next, serving)", 2);
    c.reference([&] { lock.fill(threads); });
    c.attempt([&] { c.launch_cooperative("form_queue", {threads, 1}, lock); });
}

void drive(wb::Case &c)
{
    if (int threads = c.integer("queue", 0))
        return drive_queue(c, threads);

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

#include "warpbook.h"
#include <algorithm>

void drive(wb::Case &c)
{
    int moves = c.integer("moves"), readers = c.integer("readers");
    auto path = c.input<int2>("path", moves), seen = c.input<int2>("seen", readers);
    auto last = c.output<int2>("the position read after the last move", 1);
    auto feed = c.input<int>("feed", 3);
    int2 start = {feed[1] = c.random(1, 9), feed[2] = c.random(1, 9)};
    for (int move = 0; move < moves; move++)
        path[move] = {10 * move + c.random(10, 19), 10 * move + c.random(10, 19)};

    auto grade = [&](int mixed) { c.result("positions reported that the feed never held", mixed); };
    c.reference([&] {
        last[0] = path[moves - 1];
        grade(0);
    });
    c.attempt([&] {
        c.launch("track", {1 + readers, 1}, path, moves, feed, seen);
        c.launch("track", {2, 1}, path, 0, feed, last);
        int mixed = 0;
        for (int2 position : seen.fetch()) {
            auto same = [&](int2 real) { return real.x == position.x && real.y == position.y; };
            mixed += !same(start) && std::none_of(path.begin(), path.end(), same);
        }
        grade(mixed);
    });
}

#include "warpbook.h"
#include <vector>

// Who gets which buffer depends on the schedule. Each must end up owned or on the stack, exactly once.
void drive(wb::Case &c)
{
    int blocks = c.integer("blocks");
    unsigned buffers = c.integer("buffers");
    auto top = c.input<unsigned>("top", 1), next = c.input<unsigned>("next", buffers);
    auto owned = c.input<unsigned>("owned", blocks);
    for (unsigned buffer = 0; buffer < buffers; buffer++)
        next[buffer] = buffer + 1;

    auto grade = [&](const std::vector<int> &places) {
        c.result("for each buffer, how often it is owned or on the stack", places.data(), buffers);
    };
    c.reference([&] { grade(std::vector<int>(buffers, 1)); });
    c.attempt([&] {
        c.launch("jobs", {blocks, 1}, top, next, owned);
        std::vector<int> places(buffers);
        for (unsigned buffer : owned.fetch())
            if (buffer < buffers)
                places[buffer]++;
        next.fetch();
        for (unsigned at = top.fetch()[0] & 0xffff; at < buffers && places[at] < 9; at = next[at] & 0xffff)
            places[at]++;
        grade(places);
    });
}

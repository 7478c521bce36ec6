#include "warpbook.h"
#include <algorithm>

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto values = c.input<int>("values", n).random(c.integer("low"), c.integer("high"));
    auto count = c.inout<int>("count", 1);
    auto kept = c.input<int>("kept", n);

    // The order of the kept values is free, but they must be at the front.
    auto grade = [&](int length) {
        std::sort(kept.begin(), kept.begin() + std::clamp(length, 0, n));
        c.result("kept (its front sorted)", kept.begin(), n);
    };
    c.reference([&] {
        for (int value : values)
            if (value > 0)
                kept[count[0]++] = value;
        grade(count[0]);
    });
    c.attempt([&] {
        c.launch("keep_positive", {wb::blocks(n, 128), 128, 2048}, values, n, kept, count);
        kept.fetch();
        grade(count.fetch()[0]);
    });
}

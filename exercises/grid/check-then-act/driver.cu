#include "warpbook.h"
#include <vector>

void drive(wb::Case &c)
{
    int n = c.integer("visits"), ids = c.integer("ids");
    auto visits = c.input<int>("visits", n).random(0, ids - 1);
    auto seen = c.input<int>("seen", ids);
    auto count = c.inout<int>("count", 1);
    auto visitors = c.inout<int>("visitors", n).fill(-1).any_order();

    c.reference([&] {
        std::vector<bool> listed(ids);
        for (int id : visits) {
            if (!listed[id])
                visitors[count[0]++] = id;
            listed[id] = true;
        }
    });
    wb::Launch shape(wb::blocks(n, 128), 128, 2048);
    c.attempt([&] { c.launch("list_visitors", shape, visits, n, seen, visitors, count); });
}

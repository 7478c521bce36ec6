#include "warpbook.h"
#include <vector>

constexpr int CELLS = 64;

void drive(wb::Case &c)
{
    int count = c.integer("rings"), steps = c.integer("steps");
    auto rings = c.input<int>("rings", count, CELLS).random(0, 1);
    auto alive = c.inout<int>("alive", CELLS);

    c.reference([&] {
        for (int ring = 0; ring < count; ring++) {
            std::vector<int> now(&rings(ring, 0), &rings(ring, 0) + CELLS), next(CELLS);
            for (int step = 0; step < steps; step++, now.swap(next))
                for (int t = 0; t < CELLS; t++)
                    next[t] = now[(t + CELLS - 1) % CELLS] ^ now[(t + 1) % CELLS];
            for (int t = 0; t < CELLS; t++)
                alive[t] += now[t];
        }
    });
    c.attempt([&] { c.launch("evolve", {count, CELLS, 1024}, rings, steps, alive); });
}

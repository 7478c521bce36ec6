#include "warpbook.h"
#include <algorithm>
#include <vector>

constexpr int SIDE = 16, CELLS = SIDE * SIDE, IMAGE = 64;

// Which entries a full log keeps is up to the schedule, so only their truth is graded.
static int true_entries(wb::Buffer<int2> log, std::vector<int> seen)
{
    int count = 0;
    for (int2 entry : log)
        if (size_t(entry.x) < seen.size() && entry.y > 0 && seen[entry.x] == entry.y) {
            seen[entry.x] = 0;
            count++;
        }
    return count;
}

void drive(wb::Case &c)
{
    int n = c.integer("patches"), threshold = c.integer("threshold");
    unsigned capacity = c.integer("capacity");
    auto image = c.input<int>("image", IMAGE, IMAGE).random(0, 255);
    auto patches = c.input<uint2>("patches", n).random(1, IMAGE - 1);
    auto log = c.input<int2>("log", capacity);
    auto wanted = c.inout<unsigned>("wanted", 1);

    std::vector<int> seen(n * CELLS);
    for (int p = 0; p < n; p++)
        for (int y = 1; y < SIDE - 1; y++)
            for (int x = 1; x < SIDE - 1; x++)
                for (int k = 0; k < 9; k++) {
                    int row = patches[p].y + y + k / 3 - 1, col = patches[p].x + x + k % 3 - 1;
                    seen[p * CELLS + y * SIDE + x] += image(row % IMAGE, col % IMAGE) > threshold;
                }

    auto grade = [&](int distinct, int used) {
        c.result("true and distinct entries in the log", distinct);
        c.result("slots of the log in use", used);
    };
    c.reference([&] {
        wanted[0] = std::count_if(seen.begin(), seen.end(), [](int hits) { return hits > 0; });
        int kept = std::min(wanted[0], capacity);
        grade(kept, kept);
    });
    c.attempt([&] {
        c.launch("log_hits", {n, {SIDE, SIDE}, 8192}, image, patches, threshold, log, capacity, wanted);
        log.fetch();
        grade(true_entries(log, seen),
              std::count_if(log.begin(), log.end(), [](int2 e) { return e.y != 0; }));
    });
}

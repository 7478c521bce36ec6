#include "warpbook.h"

constexpr int SIDE = 16, IMAGE = 64;

void drive(wb::Case &c)
{
    int n = c.integer("patches"), threshold = c.integer("threshold");
    int margin = c.integer("margin", 1);
    auto image = c.input<int>("image", IMAGE, IMAGE).random(0, 255);
    auto patches = c.input<uint2>("patches", n).random(1, IMAGE - 1);
    auto counts = c.output<int>("counts", n * SIDE, SIDE);

    auto inside = [](int x, int y, int border) {
        return x >= border && x < SIDE - border && y >= border && y < SIDE - border;
    };
    auto hit = [&](uint2 patch, int x, int y) {
        return inside(x, y, 0) && image((patch.y + y) % IMAGE, (patch.x + x) % IMAGE) > threshold;
    };
    c.reference([&] {
        for (int row = 0; row < n * SIDE; row++)
            for (int x = 0, y = row % SIDE; x < SIDE; x++) {
                int seen = 0;
                for (int k = 0; k < 9; k++)
                    seen += hit(patches[row / SIDE], x + k % 3 - 1, y + k / 3 - 1);
                counts(row, x) = inside(x, y, margin) ? seen : 0;
            }
    });
    c.attempt([&] { c.launch("count_hits", {n, {SIDE, SIDE}, 4096}, image, patches, threshold, counts); });
}

#include "warpbook.h"

constexpr int SIDE = 16, IMAGE = 64;

void drive(wb::Case &c)
{
    int n = c.integer("patches"), threshold = c.integer("threshold");
    auto image = c.input<int>("image", IMAGE, IMAGE).random(0, 255);
    auto patches = c.input<uint2>("patches", n).random(1, IMAGE - 1);
    auto glare = c.output<int>("glare", n);

    auto window = [&](int x, int y) {
        int seen = 0;
        for (int k = 0; k < 9; k++)
            seen += image((y + k / 3 - 1) % IMAGE, (x + k % 3 - 1) % IMAGE) > threshold;
        return seen;
    };
    c.reference([&] {
        glare.fill(0);
        for (int p = 0; p < n; p++)
            for (int y = 1; y < SIDE - 1; y++)
                for (int x = 1; x < SIDE - 1; x++)
                    glare[p] += window(patches[p].x + x, patches[p].y + y) >= 5;
    });
    c.attempt([&] { c.launch("count_glare", {n, {SIDE, SIDE}, 4096}, image, patches, threshold, glare); });
}

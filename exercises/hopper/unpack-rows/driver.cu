#include "warpbook.h"

constexpr int WIDTH = 64;

void drive(wb::Case &c)
{
    int height = c.integer("height");
    auto codes = c.input<signed char>("codes", height, WIDTH).random(-127, 127);
    auto scales = c.input<int>("scales", height).random(2, 99);
    auto out = c.output<int>("out", height, WIDTH);

    c.reference([&] {
        for (int i = 0; i < height * WIDTH; i++)
            out[i] = codes[i] * scales[i / WIDTH];
    });
    c.attempt([&] { c.launch("unpack", {1, WIDTH, 1024}, codes, scales, height, out); });
}

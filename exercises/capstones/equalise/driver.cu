#include "warpbook.h"

constexpr int BINS = 64, LEVELS = 256;

void drive(wb::Case &c)
{
    int n = c.integer("n"), blocks = c.integer("blocks");
    auto pixels = c.input<unsigned char>("pixels", n).random(c.integer("darkest"), c.integer("lightest"));
    auto totals = c.input<int>("totals", BINS);
    auto finished = c.input<unsigned>("finished", 1);
    auto table = c.output<int>("table", LEVELS);

    c.reference([&] {
        int up_to[BINS] = {};
        for (int pixel : pixels)
            up_to[pixel * BINS / LEVELS]++;
        for (int bin = 1; bin < BINS; bin++)
            up_to[bin] += up_to[bin - 1];
        for (int level = 0; level < LEVELS; level++)
            table[level] = 255 * up_to[level * BINS / LEVELS] / n;
    });
    c.attempt([&] { c.launch("build_table", {blocks, 128, 2048}, pixels, n, totals, finished, table); });
}

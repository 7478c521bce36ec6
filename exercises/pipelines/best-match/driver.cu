#include "warpbook.h"
#include <algorithm>

constexpr int TILE = 64;

void drive(wb::Case &c)
{
    int tiles = c.integer("tiles");
    auto image = c.input<int>("image", tiles, TILE).random(0, 255);
    auto templates = c.input<int>("templates", TILE).random(300, 400);
    auto best = c.output<int>("best", 1);

    c.reference([&] {
        int scores[TILE] = {};
        for (int tile = 0; tile < tiles; tile++)
            for (int t = 0; t < TILE; t++) {
                int gap = image(tile, TILE - 1 - t) - templates[t];
                scores[t] += gap * gap;
            }
        best[0] = *std::min_element(scores, scores + TILE);
    });
    c.attempt([&] { c.launch("best_match", {1, TILE, 1024}, image, tiles, templates, best); });
}

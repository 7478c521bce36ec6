#include "warpbook.h"
#include <algorithm>

constexpr int CHUNK = 128, SLOTS = 3;

void brighten_image(const int *image, int n, int *slots, int *result);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto image = c.input<int>("image", 2, n).random(0, 160).in(wb::pinned);
    auto slots = c.input<int>("slots", SLOTS * CHUNK);
    auto result = c.output<int>("result (a row for each call)", 2, n).in(wb::pinned);

    c.reference([&] {
        for (int i = 0; i < 2 * n; i++)
            result[i] = std::min(2 * image[i] + 1, 255);
    });
    c.attempt([&] {
        for (int at = 0; at < 2 * n; at += n) {
            brighten_image(image.get() + at, n, slots.get(), result.get() + at);
            // Read before anything else waits, so that a missing wait is a race.
            for (int i = at; i < at + n; i++)
                result[i] = result.get()[i];
        }
        slots.fetch();
        warpbook_sim_measure("slot_words_used", slots.size() - std::count(slots.begin(), slots.end(), 0));
    });
}

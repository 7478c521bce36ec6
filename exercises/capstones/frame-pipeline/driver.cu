#include "warpbook.h"

constexpr int PIXELS = 384;

void watch(int frames, int limit, int *count, int *counts);

static const int *film;

void read_frame(int frame, int *pixels)
{
    for (int i = 0; i < PIXELS; i++)
        pixels[i] = film[frame * PIXELS + i];
}

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int frames = c.integer("frames"), limit = c.random(80, 180);
    auto video = c.input<int>("video", 2 * frames, PIXELS).random(0, 255).in(wb::pageable);
    auto count = c.scratch<int>("count", 1);
    auto counts = c.output<int>("counts (a row for each call)", 2, frames).in(wb::pinned);

    c.reference([&] {
        counts.fill(0);
        for (int i = 0; i < 2 * frames * PIXELS; i++)
            counts[i / PIXELS] += video[i] > limit;
    });
    c.attempt([&] {
        for (int at = 0; at < 2 * frames; at += frames) {
            film = video.get() + at * PIXELS;
            watch(frames, limit, count.get(), counts.get() + at);
        }
    });
}

#include "warpbook.h"

constexpr int PIXELS = 384;

void watch(int frames, int limit, int *count, int *counts);

static const int *film;

void read_frame(int frame, int *pixels)
{
    for (int i = 0; i < PIXELS; i++)
        pixels[i] = film[frame * PIXELS + i];
}

void drive(wb::Case &c)
{
    int frames = c.integer("frames"), limit = c.random(80, 180);
    auto video = c.input<int>("video", frames, PIXELS).random(0, 255).in(wb::pageable);
    auto count = c.scratch<int>("count", 1);
    auto counts = c.output<int>("counts", frames).in(wb::pinned);

    c.reference([&] {
        counts.fill(0);
        for (int i = 0; i < frames * PIXELS; i++)
            counts[i / PIXELS] += video[i] > limit;
    });
    c.attempt([&] {
        film = video.get();
        watch(frames, limit, count.get(), counts.get());
    });
}

#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n"), limit = c.random(300, 600);
    auto samples = c.input<int>("samples", n).random(0, 999);
    auto words = c.output<unsigned>("words", wb::blocks(n, 32));
    auto count = c.output<int>("count", 1);
    samples[n - 1] = limit + 1;

    c.reference([&] {
        words.fill(0);
        count[0] = 0;
        for (int i = 0; i < n; i++)
            if (samples[i] > limit) {
                words[i / 32] |= 1u << i % 32;
                count[0]++;
            }
    });
    c.attempt([&] { c.launch("flag_samples", {1, 128, 2048}, samples, n, limit, words, count); });
}

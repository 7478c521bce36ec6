#include "warpbook.h"
#include <cstring>
#include <vector>

// A bf16 value is the high half of a float.
static float widen(unsigned short value)
{
    unsigned bits = unsigned(value) << 16;
    float wide;
    std::memcpy(&wide, &bits, sizeof wide);
    return wide;
}

void drive(wb::Case &c)
{
    int tokens = c.integer("tokens"), count = c.integer("words"), width = c.integer("width");
    auto words = c.input<int>("words", tokens).random(0, count - 1);
    auto d_out = c.input<float>("d_out", tokens, width);
    auto d_table = c.input<unsigned short>("d_table", wb::blocks(count * width, 2) * 2);
    // Small whole numbers, whose sums are exact in bf16 in any order.
    for (float &value : d_out)
        value = c.random(1, 7);

    std::vector<float> sums(count * width);
    c.reference([&] {
        for (int i = 0; i < tokens * width; i++)
            sums[words[i / width] * width + i % width] += d_out[i];
        c.result("d_table", sums.data(), count, width);
    });
    c.attempt([&] {
        wb::Launch shape(wb::blocks(tokens * width, 64), 64);
        c.launch("embedding_backward", shape, words, d_out, tokens, width, d_table);
        d_table.fetch();
        for (int i = 0; i < count * width; i++)
            sums[i] = widen(d_table[i]);
        c.result("d_table", sums.data(), count, width);
    });
}

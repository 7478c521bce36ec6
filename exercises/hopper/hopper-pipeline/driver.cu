#include "warpbook.h"
#include <cuda_fp16.h>

// Where an element lies in a tile of 16 columns, which is stored in blocks of 8 x 8.
static int place(int row, int k)
{
    return row / 8 * 128 + k / 8 * 64 + row % 8 * 8 + k % 8;
}

// Small whole numbers, so that every sum is exact in any order.
void drive(wb::Case &c)
{
    int steps = c.integer("steps");
    auto weights = c.input<__half>("weights", steps, 64 * 16), tokens = c.input<__half>("tokens", steps, 8 * 16);
    auto out = c.output<float>("out", 64, 8);
    for (__half &x : weights)
        x = __float2half(c.random(-4, 4));
    for (__half &x : tokens)
        x = __float2half(c.random(-4, 4));

    c.reference([&] {
        out.fill(0);
        for (int step = 0; step < steps; step++)
            for (int i = 0; i < 64; i++)
                for (int j = 0; j < 8; j++)
                    for (int k = 0; k < 16; k++)
                        out(i, j) +=
                            __half2float(weights(step, place(i, k))) * __half2float(tokens(step, place(j, k)));
    });
    c.attempt([&] { c.launch("project", {1, 160}, weights, tokens, steps, out); });
}

#include "warpbook.h"
#include <algorithm>
#include <cuda_fp16.h>

constexpr int WIDTH = 16;

// Small whole numbers, so that every sum is exact in any order.
void drive(wb::Case &c)
{
    int count = c.integer("count");
    auto in = c.input<__half>("in", count, WIDTH), weights = c.input<__half>("weights", WIDTH, WIDTH);
    auto out = c.output<float>("out", count, WIDTH);
    for (__half &x : in)
        x = __float2half(c.random(-4, 4));
    for (__half &x : weights)
        x = __float2half(c.random(-4, 4));

    c.reference([&] {
        for (int token = 0; token < count; token++)
            for (int col = 0; col < WIDTH; col++) {
                float sum = 0;
                for (int k = 0; k < WIDTH; k++)
                    sum += __half2float(in(token, k)) * __half2float(weights(k, col));
                out(token, col) = std::max(sum, 0.0f);
            }
    });
    c.attempt([&] { c.launch("linear", {1, 64, 1024}, in, count, weights, out); });
}

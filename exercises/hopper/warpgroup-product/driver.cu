#include "warpbook.h"
#include <cuda_fp16.h>

// Small whole numbers, so that every sum is exact in any order.
void drive(wb::Case &c)
{
    int width = c.integer("width");
    auto queries = c.input<__half>("queries", 64, width), keys = c.input<__half>("keys", 8, width);
    auto out = c.output<float>("out", 64, 8);
    for (__half &x : queries)
        x = __float2half(c.random(-4, 4));
    for (__half &x : keys)
        x = __float2half(c.random(-4, 4));

    c.reference([&] {
        out.fill(0);
        for (int i = 0; i < 64; i++)
            for (int j = 0; j < 8; j++)
                for (int k = 0; k < width; k++)
                    out(i, j) += __half2float(queries(i, k)) * __half2float(keys(j, k));
    });
    c.attempt([&] { c.launch("scores", {1, 128}, queries, keys, width, out); });
}

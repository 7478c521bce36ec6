#include "warpbook.h"
#include <cuda_fp16.h>

constexpr int ITEMS = 32;

// Small whole numbers, so that every sum is exact in any order.
void drive(wb::Case &c)
{
    int dims = c.integer("dims");
    auto features = c.input<__half>("features", ITEMS, dims);
    auto out = c.output<float>("out", ITEMS, ITEMS);
    for (__half &x : features)
        x = __float2half(c.random(-4, 4));

    c.reference([&] {
        out.fill(0);
        for (int i = 0; i < ITEMS; i++)
            for (int j = 0; j < ITEMS; j++)
                for (int k = 0; k < dims; k++)
                    out(i, j) += __half2float(features(i, k)) * __half2float(features(j, k));
    });
    c.attempt([&] { c.launch("similarity", {1, 128, 2048}, features, dims, out); });
}

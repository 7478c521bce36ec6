#include "warpbook.h"
#include <cuda_fp16.h>
#include <vector>

void drive(wb::Case &c)
{
    int n = c.integer("n");
    float step = 0.25f;
    auto weights = c.input<__half>("weights", n);
    auto packed = c.inout<unsigned char>("packed", wb::blocks(n, 8) * 4).random(16, 255);
    std::vector<int> codes(n);
    for (int i = 0; i < n; i++) {
        codes[i] = c.random(0, 15);
        weights[i] = __float2half((codes[i] - 8 + c.uniform(-0.3, 0.3)) * step);
    }

    c.reference([&] {
        for (int i = 0, shift = 0; i < n; i++, shift = 4 - shift)
            packed[i / 2] = (packed[i / 2] & ~(0xf << shift)) | codes[i] << shift;
    });
    c.attempt([&] { c.launch("quantise", {wb::blocks(n, 128), 128, 1024}, weights, n, step, packed); });
}

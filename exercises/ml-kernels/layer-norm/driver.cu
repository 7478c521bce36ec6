#include "warpbook.h"
#include <cmath>
#include <cuda_fp16.h>

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), width = c.integer("width");
    auto in = c.input<__half>("in", rows, width);
    auto out = c.output<float>("out", rows, width);
    for (__half &x : in)
        x = __float2half(c.uniform(-2, 3));

    c.reference([&] {
        for (int row = 0; row < rows; row++) {
            double mean = 0, variance = 0;
            for (int i = 0; i < width; i++)
                mean += __half2float(in(row, i)) / width;
            for (int i = 0; i < width; i++)
                variance += std::pow(__half2float(in(row, i)) - mean, 2) / width;
            for (int i = 0; i < width; i++)
                out(row, i) = (__half2float(in(row, i)) - mean) / std::sqrt(variance + 1e-5);
        }
    });
    c.attempt([&] { c.launch("layer_norm", {rows, 128, 1024}, in, width, out); });
}

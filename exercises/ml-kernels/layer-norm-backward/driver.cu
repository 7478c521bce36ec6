#include "warpbook.h"

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), width = c.integer("width");
    auto in = c.input<float>("in", rows, width).random(-2, 2);
    auto d_out = c.input<float>("d_out", rows, width).random(-1, 1);
    auto gain = c.input<float>("gain", width).random(0.5, 1.5);
    auto saved = c.input<float2>("saved", rows).random(0.5, 1); // mean and scale
    auto d_in = c.output<float>("d_in", rows, width);
    auto d_gain = c.inout<float>("d_gain", width), d_bias = c.inout<float>("d_bias", width);

    c.reference([&] {
        for (int row = 0; row < rows; row++) {
            auto x_hat = [&](int i) { return (in(row, i) - saved[row].x) * saved[row].y; };
            float mean_d = 0, mean_d_x = 0;
            for (int i = 0; i < width; i++) {
                mean_d += d_out(row, i) * gain[i] / width;
                mean_d_x += d_out(row, i) * gain[i] * x_hat(i) / width;
                d_gain[i] += d_out(row, i) * x_hat(i);
                d_bias[i] += d_out(row, i);
            }
            for (int i = 0; i < width; i++)
                d_in(row, i) = (d_out(row, i) * gain[i] - mean_d - x_hat(i) * mean_d_x) * saved[row].y;
        }
    });
    c.attempt([&] {
        c.launch("layer_norm_backward", {c.integer("blocks"), 128, 4096}, in, d_out, gain, saved, rows, width,
                 d_in, d_gain, d_bias);
    });
}

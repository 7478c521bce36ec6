#include "warpbook.h"
#include <cmath>
#include <initializer_list>

constexpr int ROWS = 64;

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), inner = c.integer("inner"), groups = wb::blocks(rows, ROWS);
    auto weights = c.input<float>("weights", rows, inner), x = c.input<float>("x", 2, inner);
    auto bias = c.input<float>("bias", rows);
    auto turns = c.input<int>("turns", groups);
    auto out = c.output<float>("out (a row for each call)", 2, rows);
    // Whole numbers, so that sums are exact.
    for (auto buffer : {weights, x, bias})
        for (float &value : buffer)
            value = c.random(1, 9);
    // Each part is one exact product and there is no bias, so only the order of the parts decides the rounding.
    if (c.integer("rounding", 0)) {
        bias.fill(0);
        for (float &weight : weights)
            weight = std::ldexp(c.random(-9999, 9999), c.random(0, 20));
    }

    c.reference([&] {
        for (int call = 0; call < 2; call++)
            for (int row = 0; row < rows; row++) {
                out(call, row) = bias[row];
                for (int k = 0; k < inner; k++)
                    out(call, row) += weights(row, k) * x(call, k);
            }
    });
    c.attempt([&] {
        for (int call = 0; call < 2; call++)
            c.launch_cooperative("linear", {{groups, c.integer("splits")}, ROWS}, weights,
                                 x.get() + call * inner, bias, rows, inner, turns, out.get() + call * rows);
    });
}

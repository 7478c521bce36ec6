#include "warpbook.h"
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

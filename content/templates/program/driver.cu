// warpbook.h describes all that a driver can do.
#include "warpbook.h"

int sum_of_squares(const int *values, int n);

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto values = c.input<int>("values", n).random(-99, 99);
    c.reference([&] {
        int total = 0;
        for (int value : values)
            total += value * value;
        c.result("total", total);
    });
    c.attempt([&] { c.result("total", sum_of_squares(values.get(), n)); });
}

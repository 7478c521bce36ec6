#include "warpbook.h"

void drive(wb::Case &c)
{
    int new_price = c.random(50, 90);
    auto price = c.inout<int>("price", 1).fill(100);
    auto sign = c.inout<int>("sign", 1);
    auto charged = c.output<int>("charged", 1);

    c.reference([&] {
        price[0] = charged[0] = new_price;
        sign[0] = 1;
    });
    c.attempt([&] {
        c.launch_cooperative("shop", {c.integer("blocks"), 1}, new_price, price, sign, charged);
    });
}

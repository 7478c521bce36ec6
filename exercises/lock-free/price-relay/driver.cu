#include "warpbook.h"

void drive(wb::Case &c)
{
    // The old price is no argument and no constant, so the till can learn the new one only from `price`.
    int old_price = c.random(101, 130), discount = c.random(35, 50);
    auto price = c.inout<int>("price", 1).fill(old_price);
    auto sign = c.inout<int>("sign", 1);
    auto charged = c.output<int>("charged", 1);

    c.reference([&] {
        price[0] = charged[0] = old_price - discount;
        sign[0] = 1;
    });
    c.attempt([&] {
        c.launch_cooperative("shop", {c.integer("blocks"), 1}, discount, price, sign, charged);
    });
}

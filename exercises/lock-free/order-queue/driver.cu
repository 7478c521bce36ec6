#include "warpbook.h"

void drive(wb::Case &c)
{
    int customers = c.integer("customers");
    auto orders = c.input<int2>("orders", customers).random(1, 20);
    auto slots = c.input<int2>("slots", customers);
    auto tail = c.input<int>("tail", 1), spare = c.input<int>("spare", customers);
    auto bill = c.output<int>("bill", 1);

    c.reference([&] {
        bill[0] = 0;
        for (int2 order : orders)
            bill[0] += order.x * order.y;
    });
    c.attempt([&] {
        c.launch_cooperative("checkout", {1 + customers, 1}, orders, slots, tail, spare, bill);
    });
}

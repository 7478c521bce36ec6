#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto text = c.input<unsigned char>("text", n).random(c.integer("low"), c.integer("high"));
    auto counts = c.inout<int>("counts", 128).random(0, 9);

    c.reference([&] {
        for (int code : text)
            counts[code]++;
    });
    c.attempt([&] { c.launch("count_letters", {c.integer("blocks"), 64, 2048}, text, n, counts); });
}

#include "warpbook.h"

constexpr int PARTS = 4, THREADS = 32, WIDTH = PARTS * THREADS;

void drive(wb::Case &c)
{
    int count = c.integer("rows");
    auto rows = c.inout<int>("rows", count, WIDTH).random(0, 999);

    c.reference([&] {
        for (int row = 0; row < count; row++) {
            int total = 0;
            for (int x = 0; x < WIDTH; x++)
                total += rows(row, x);
            for (int x = 0; x < WIDTH; x++)
                rows(row, x) -= total / WIDTH;
        }
    });
    c.attempt([&] { c.launch("centre", {count * PARTS, THREADS}, rows); });
}

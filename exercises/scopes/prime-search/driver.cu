#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto numbers = c.input<int>("numbers", n).random(2, 200);
    auto next = c.input<int>("next", 1);
    auto total = c.inout<int>("total", 1);

    c.reference([&] {
        for (int number : numbers) {
            int divisor = 2;
            while (number % divisor)
                divisor++;
            total[0] += divisor == number;
        }
    });
    c.attempt([&] { c.launch("count_primes", {c.integer("blocks"), 32, 1024}, numbers, n, next, total); });
}

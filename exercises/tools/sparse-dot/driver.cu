#include "warpbook.h"

constexpr int LENGTH = 256;

struct Entry {
    int position, value;
};

void sparse_dot(const Entry *a, const Entry *b, int n, int *dot);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto a = c.input<Entry>("a", 2, n), b = c.input<Entry>("b", 2, n);
    auto dot = c.output<int>("dot (one for each call)", 2);

    // Odd steps give different positions. The two vectors share their first position, and some others.
    for (int call = 0; call < 2; call++) {
        int first = c.random(0, LENGTH - 1);
        for (int i = 0; i < n; i++) {
            a(call, i) = {(first + 3 * i) % LENGTH, c.random(1, 99)};
            b(call, i) = {(first + 5 * i) % LENGTH, c.random(1, 99)};
        }
    }
    c.reference([&] {
        dot.fill(0);
        for (int call = 0; call < 2; call++)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    if (a(call, i).position == b(call, j).position)
                        dot[call] += a(call, i).value * b(call, j).value;
    });
    c.attempt([&] {
        for (int call = 0; call < 2; call++)
            sparse_dot(a.get() + call * n, b.get() + call * n, n, dot.get() + call);
    });
}

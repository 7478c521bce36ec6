#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto leaves = c.input<int>("leaves", n).random(1, 99);
    auto tree = c.output<int>("tree", 2 * n);
    auto arrived = c.input<int>("arrived", n);

    c.reference([&] {
        for (int node = 2 * n - 1; node >= 1; node--)
            tree[node] = node >= n ? leaves[node - n] : tree[2 * node] + tree[2 * node + 1];
    });
    c.attempt([&] { c.launch("build_tree", {wb::blocks(n, 64), 64, 1024}, leaves, n, tree, arrived); });
}

#include "warpbook.h"
#include <algorithm>
#include <numeric>
#include <vector>

void drive(wb::Case &c)
{
    int tokens = c.integer("tokens"), experts = c.integer("experts"), k = c.integer("k");
    auto scores = c.input<int>("scores", tokens, experts);
    auto chosen = c.output<int>("chosen", tokens, k);
    for (int i = 0; i < tokens * experts; i++)
        scores[i] = c.random(1, 99) * experts + i % experts;

    c.reference([&] {
        for (int token = 0; token < tokens; token++) {
            std::vector<int> order(experts);
            std::iota(order.begin(), order.end(), 0);
            std::sort(order.begin(), order.end(),
                      [&](int a, int b) { return scores(token, a) > scores(token, b); });
            std::copy_n(order.begin(), k, &chosen(token, 0));
        }
    });
    c.attempt([&] { c.launch("top_k", {wb::blocks(tokens, 4), 128}, scores, tokens, experts, k, chosen); });
}

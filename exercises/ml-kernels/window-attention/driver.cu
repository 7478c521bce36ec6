#include "warpbook.h"
#include <algorithm>
#include <cmath>

constexpr int DIM = 4, QUERIES = 64;

void drive(wb::Case &c)
{
    int tokens = c.integer("tokens"), window = c.integer("window");
    auto queries = c.input<float>("queries", tokens, DIM).random(-2, 2);
    auto keys = c.input<float>("keys", tokens, DIM).random(-2, 2);
    auto values = c.input<float>("values", tokens, DIM).random(-2, 2);
    auto out = c.output<float>("out", tokens, DIM);

    c.reference([&] {
        for (int token = 0; token < tokens; token++) {
            double weight = 0, sum[DIM] = {};
            for (int k = std::max(token - window + 1, 0); k <= token; k++) {
                double score = 0;
                for (int d = 0; d < DIM; d++)
                    score += queries(token, d) * keys(k, d) / std::sqrt(DIM);
                weight += std::exp(score);
                for (int d = 0; d < DIM; d++)
                    sum[d] += std::exp(score) * values(k, d);
            }
            for (int d = 0; d < DIM; d++)
                out(token, d) = sum[d] / weight;
        }
    });
    wb::Launch shape(wb::blocks(tokens, QUERIES), QUERIES, 2048);
    c.attempt([&] { c.launch("attention", shape, queries, keys, values, tokens, window, out); });
}

#include "warpbook.h"
#include <algorithm>
#include <cmath>

constexpr int HEAD = 16;

void drive(wb::Case &c)
{
    int heads = c.integer("heads");
    auto values = c.inout<float>("values", heads, HEAD).random(-3, 3);

    c.reference([&] {
        for (float *head = values.begin(); head < values.end(); head += HEAD) {
            float squares = 0;
            for (int i = 0; i < HEAD; i++)
                squares += head[i] * head[i];
            for (int i = 0; i < HEAD; i++)
                head[i] /= std::sqrt(squares);
            std::rotate(head, head + HEAD / 2, head + HEAD);
        }
    });
    c.attempt([&] { c.launch("normalise_heads", {1, 64}, values, heads); });
}

#include "warpbook.h"
#include <algorithm>
#include <cstdlib>

void drive(wb::Case &c)
{
    int classes = c.integer("classes"), n = c.integer("n");
    auto marks = c.input<int>("marks", classes, n).random(0, 999);
    auto scores = c.output<int>("scores", classes, n);

    c.reference([&] {
        for (int row = 0; row < classes; row++) {
            int sum = 0, distance = 0;
            for (int i = 0; i < n; i++)
                sum += marks(row, i);
            for (int i = 0; i < n; i++)
                distance += std::abs(marks(row, i) - sum / n);
            for (int i = 0; i < n; i++)
                scores(row, i) = 100 * (marks(row, i) - sum / n) / std::max(distance / n, 1);
        }
    });
    c.attempt([&] { c.launch("score", {classes, n, 4096}, marks, n, scores); });
}

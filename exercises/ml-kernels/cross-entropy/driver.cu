#include "warpbook.h"
#include <cmath>

void drive(wb::Case &c)
{
    int rows = c.integer("rows"), words = c.integer("words");
    auto logits = c.inout<float>("logits", rows, words).random(1, 6);
    auto log_sums = c.input<float>("log_sums", rows);
    auto targets = c.input<int>("targets", rows).random(0, words - 1);
    auto losses = c.output<float>("losses", rows);
    targets[0] = c.random(32, 39); // in another warp than thread 0
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int word = 0; word < words; word++)
            sum += std::exp(logits(row, word));
        log_sums[row] = std::log(sum);
    }

    c.reference([&] {
        for (int row = 0; row < rows; row++) {
            losses[row] = log_sums[row] - logits(row, targets[row]);
            for (int word = 0; word < words; word++)
                logits(row, word) = std::exp(logits(row, word) - log_sums[row]) - (word == targets[row]);
        }
    });
    c.attempt([&] { c.launch("cross_entropy", {rows, 128}, logits, log_sums, targets, words, losses); });
}

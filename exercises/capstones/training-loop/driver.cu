#include "warpbook.h"
#include <vector>

constexpr int SIZE = 64;

void train(int steps, int *weights);

static const int *batches;
static std::vector<int> checkpoints;

void read_batch(int step, int *batch)
{
    for (int i = 0; i < SIZE; i++)
        batch[i] = batches[step * SIZE + i];
}

void write_checkpoint(int step, const int *weights)
{
    for (int i = 0; i < SIZE; i++)
        checkpoints.at(step / 2 * SIZE + i) = weights[i];
}

void drive(wb::Case &c)
{
    int steps = c.integer("steps"), saves = (steps + 1) / 2;
    auto data = c.input<int>("data", steps, SIZE).random(100, 9999).in(wb::pageable);
    auto weights = c.inout<int>("weights", SIZE).random(1, 99);
    checkpoints.assign(saves * SIZE, 0);
    auto grade = [&] { c.result("checkpoints (a row for each)", checkpoints.data(), saves, SIZE); };

    c.reference([&] {
        weights.fill(0);
        for (int step = 0; step < steps; step++) {
            for (int i = 0; i < SIZE; i++)
                weights[i] += (data(step, i) - weights[i]) / 2;
            if (step % 2 == 0)
                write_checkpoint(step, weights.begin());
        }
        grade();
    });
    c.attempt([&] {
        batches = data.get();
        // Two calls, so that an answer cannot rely on state that only the first call finds.
        train(steps, weights.get());
        checkpoints.assign(saves * SIZE, 0);
        train(steps, weights.get());
        grade();
    });
}

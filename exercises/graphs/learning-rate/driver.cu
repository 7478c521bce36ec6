#include "warpbook.h"

void train(int *weights, const int *slopes, int n, int steps, cudaStream_t stream);

static int first_rate;

int rate_at(int step)
{
    return first_rate / (step + 1);
}

void drive(wb::Case &c)
{
    int n = c.integer("n"), steps = c.integer("steps");
    auto weights = c.inout<int>("weights", n).random(1000, 9999);
    auto slopes = c.input<int>("slopes", n).random(1, 9);
    first_rate = c.random(24, 99);

    c.reference([&] {
        for (int step = 0; step < steps; step++)
            for (int i = 0; i < n; i++)
                weights[i] -= 2 * rate_at(step) * slopes[i];
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        // Two calls, so that an answer cannot rely on state that only the first call finds.
        for (int call = 0; call < 2; call++)
            train(weights.get(), slopes.get(), n, steps, stream);
        cudaStreamDestroy(stream);
    });
}

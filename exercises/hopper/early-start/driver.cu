#include "warpbook.h"
#include <vector>

void queue_layers(const int *weights, int layers, int *state, int *spare, int n, cudaStream_t stream);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n"), layers = c.integer("layers");
    auto weights = c.input<int>("weights", layers, n).random(1, 5);
    auto state = c.inout<int>("state (a row for each call)", 2, n).random(1, 99);
    auto spare = c.input<int>("spare", 2, n).random(1, 99);

    c.reference([&] {
        for (int layer = 0; layer < layers; layer++) {
            std::vector<int> in(state.begin(), state.end());
            for (int call = 0; call < 2; call++)
                for (int i = 0; i < n; i++)
                    state(call, i) += weights(layer, i) * in[call * n + (i + n - 1) % n];
        }
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        for (int call = 0; call < 2; call++) {
            queue_layers(weights.get(), layers, state.get() + call * n, spare.get() + call * n, n, stream);
            cudaStreamSynchronize(stream);
        }
        cudaStreamDestroy(stream);
    });
}

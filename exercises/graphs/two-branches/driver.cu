#include "warpbook.h"
#include <algorithm>

cudaGraph_t record_layer(const int *x, int n, int *gate, int *value, int *out, cudaStream_t stream,
                         cudaStream_t side);

// Two calls, so that an answer cannot rely on state that only the first finds. Each graph is launched twice.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    size_t bytes = n * sizeof(int);
    auto inputs = c.input<int>("inputs", 4, n).random(-9, 30);
    auto x = c.input<int>("x", n);
    auto gate = c.scratch<int>("gate", n), value = c.scratch<int>("value", n), out = c.scratch<int>("out", n);
    auto seen = c.output<int>("out (a row for each launch)", 4, n);

    c.reference([&] {
        for (int i = 0; i < 4 * n; i++)
            seen[i] = std::max(inputs[i], 0) * (3 * inputs[i] + 1);
    });
    c.attempt([&] {
        cudaStream_t stream, side;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
        auto copy = [&](int *to, const int *from) {
            cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
        };
        for (int call = 0; call < 2; call++) {
            copy(x.get(), inputs.get() + 2 * call * n);
            cudaStreamSynchronize(stream);
            cudaGraph_t graph = record_layer(x.get(), n, gate.get(), value.get(), out.get(), stream, side);
            cudaDeviceSynchronize();

            cudaGraphExec_t layer;
            if (cudaGraphInstantiateWithFlags(&layer, graph, 0) != cudaSuccess)
                return;
            for (int launch = 2 * call; launch < 2 * call + 2; launch++) {
                copy(x.get(), inputs.get() + launch * n);
                cudaGraphLaunch(layer, stream);
                copy(seen.get() + launch * n, out.get());
            }
            cudaStreamSynchronize(stream);
            cudaGraphExecDestroy(layer);
            cudaGraphDestroy(graph);
        }
        cudaStreamDestroy(stream);
        cudaStreamDestroy(side);
    });
}

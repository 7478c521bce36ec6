#include "warpbook.h"
#include <algorithm>

cudaGraph_t record_layer(const int *x, int n, int *gate, int *value, int *out, cudaStream_t stream,
                         cudaStream_t side);

void drive(wb::Case &c)
{
    int n = c.integer("n");
    size_t bytes = n * sizeof(int);
    auto inputs = c.input<int>("inputs", 2, n).random(-9, 30);
    auto x = c.input<int>("x", n);
    auto gate = c.scratch<int>("gate", n), value = c.scratch<int>("value", n), out = c.scratch<int>("out", n);
    auto seen = c.output<int>("out (a row for each launch)", 2, n);
    std::copy_n(inputs.begin(), n, x.begin());

    c.reference([&] {
        for (int i = 0; i < 2 * n; i++)
            seen[i] = std::max(inputs[i], 0) * (3 * inputs[i] + 1);
    });
    c.attempt([&] {
        cudaStream_t stream, side;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
        cudaGraph_t graph = record_layer(x.get(), n, gate.get(), value.get(), out.get(), stream, side);
        cudaDeviceSynchronize();

        cudaGraphExec_t layer;
        if (cudaGraphInstantiateWithFlags(&layer, graph, 0) != cudaSuccess)
            return;
        for (int launch = 0; launch < 2; launch++) {
            cudaMemcpyAsync(x.get(), inputs.get() + launch * n, bytes, cudaMemcpyDeviceToDevice, stream);
            cudaGraphLaunch(layer, stream);
            cudaMemcpyAsync(seen.get() + launch * n, out.get(), bytes, cudaMemcpyDeviceToDevice, stream);
        }
        cudaStreamSynchronize(stream);
        cudaGraphExecDestroy(layer);
        cudaGraphDestroy(graph);
        cudaStreamDestroy(stream);
        cudaStreamDestroy(side);
    });
}

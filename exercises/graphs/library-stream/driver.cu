#include "warpbook.h"
#include <algorithm>

struct Layer;
Layer *new_layer(const float *weights, const float *bias, int n, cudaStream_t loading);
void queue_layer(Layer *layer, const float *x, float *y, cudaStream_t stream);

void drive(wb::Case &c)
{
    int n = c.integer("n"), requests = c.integer("requests");
    auto weights = c.input<float>("weights", n, n).random(-1, 1);
    auto bias = c.input<float>("bias", n).random(-1, 1);
    auto inputs = c.input<float>("inputs", requests, n).random(-1, 1).in(wb::pinned);
    auto x = c.scratch<float>("x", requests, n), y = c.scratch<float>("y", requests, n);
    auto seen = c.output<float>("y, as each caller saw it", requests, n).in(wb::pinned);

    c.reference([&] {
        for (int request = 0; request < requests; request++)
            for (int row = 0; row < n; row++) {
                double sum = bias[row];
                for (int col = 0; col < n; col++)
                    sum += weights(col, row) * inputs(request, col);
                seen(request, row) = std::max(sum, 0.0);
            }
    });
    c.attempt([&] {
        cudaStream_t streams[3];
        for (cudaStream_t &stream : streams)
            cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        Layer *layer = new_layer(weights.get(), bias.get(), n, streams[2]);
        size_t bytes = n * sizeof(float);
        for (int request = 0, at = 0; request < requests; request++, at += n) {
            cudaStream_t stream = streams[request % 2];
            cudaMemcpyAsync(x.get() + at, inputs.get() + at, bytes, cudaMemcpyHostToDevice, stream);
            queue_layer(layer, x.get() + at, y.get() + at, stream);
            cudaMemcpyAsync(seen.get() + at, y.get() + at, bytes, cudaMemcpyDeviceToHost, stream);
        }
        cudaDeviceSynchronize();
    });
}

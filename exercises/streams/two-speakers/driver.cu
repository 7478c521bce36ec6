#include "warpbook.h"

void queue_stereo(int *left, int *right, int n, const int *levels, cudaStream_t left_stream,
                  cudaStream_t right_stream);

void drive(wb::Case &c)
{
    int n = c.integer("n"), calls = c.integer("calls");
    auto left = c.inout<int>("left", n).random(1, 9), right = c.inout<int>("right", n).random(1, 9);
    auto left_copy = c.scratch<int>("copy of left", n), right_copy = c.scratch<int>("copy of right", n);
    auto levels = c.input<int>("levels", calls, 2).in(wb::pinned);
    for (int call = 0; call < calls; call++) {
        levels(call, 0) = c.random(2, 5);
        levels(call, 1) = c.random(10, 20);
    }

    c.reference([&] {
        for (int call = 0; call < calls; call++)
            for (int i = 0; i < n; i++) {
                left[i] *= levels(call, 0);
                right[i] *= levels(call, 1);
            }
    });
    c.attempt([&] {
        cudaStream_t left_stream, right_stream;
        cudaStreamCreateWithFlags(&left_stream, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&right_stream, cudaStreamNonBlocking);
        auto copy = [&](wb::Buffer<int> to, wb::Buffer<int> from, cudaStream_t stream) {
            cudaMemcpyAsync(to.get(), from.get(), n * sizeof(int), cudaMemcpyDeviceToDevice, stream);
        };
        for (int call = 0; call < calls; call++) {
            const int *pair = levels.get() + 2 * call;
            if (c.integer("copies", 0)) {
                // Only a channel's own stream orders the answer's work between these copies.
                copy(left_copy, left, left_stream);
                copy(right_copy, right, right_stream);
                queue_stereo(left_copy.get(), right_copy.get(), n, pair, left_stream, right_stream);
                copy(left, left_copy, left_stream);
                copy(right, right_copy, right_stream);
            } else {
                queue_stereo(left.get(), right.get(), n, pair, left_stream, right_stream);
            }
            cudaDeviceSynchronize();
        }
        cudaStreamDestroy(left_stream);
        cudaStreamDestroy(right_stream);
    });
}

#include "warpbook.h"

void queue_stereo(int *left, int *right, int n, const int *levels, cudaStream_t left_stream,
                  cudaStream_t right_stream);

void drive(wb::Case &c)
{
    int n = c.integer("n"), calls = c.integer("calls");
    auto left = c.inout<int>("left", n).random(1, 9), right = c.inout<int>("right", n).random(1, 9);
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
        for (int call = 0; call < calls; call++) {
            queue_stereo(left.get(), right.get(), n, levels.get() + 2 * call, left_stream, right_stream);
            cudaDeviceSynchronize();
        }
        cudaStreamDestroy(left_stream);
        cudaStreamDestroy(right_stream);
    });
}

#include "warpbook.h"
#include <algorithm>

constexpr int LEVELS = 256;

void queue_picture(const int *in, int n, const int *colours, int *out, cudaStream_t compute,
                   cudaStream_t upload);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto in = c.input<int>("in", n).random(0, LEVELS - 1);
    auto colours = c.input<int>("colours", 2, LEVELS).random(1, 9999).in(wb::pinned);
    auto out = c.output<int>("out (a row for each call)", 2, n).in(wb::pinned);

    c.reference([&] {
        for (int call = 0; call < 2; call++)
            for (int i = 0; i < n; i++)
                out(call, i) =
                    colours(call, std::clamp(2 * in[i] - in[std::min(i + 1, n - 1)], 0, LEVELS - 1));
    });
    c.attempt([&] {
        cudaStream_t compute, upload;
        cudaStreamCreateWithFlags(&compute, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&upload, cudaStreamNonBlocking);
        for (int call = 0; call < 2; call++) {
            queue_picture(in.get(), n, colours.get() + call * LEVELS, out.get() + call * n, compute, upload);
            cudaStreamSynchronize(compute);
        }
        cudaStreamDestroy(compute);
        cudaStreamDestroy(upload);
    });
}

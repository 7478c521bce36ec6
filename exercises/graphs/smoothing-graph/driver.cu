#include "warpbook.h"
#include <algorithm>
#include <vector>

void smooth(int *signal, int n, int steps, cudaStream_t stream);

void drive(wb::Case &c)
{
    int n = c.integer("n"), steps = c.integer("steps");
    auto signal = c.inout<int>("signal", n).random(0, 9999);

    c.reference([&] {
        for (int pass = 0; pass < 2 * (steps + 1); pass++) {
            std::vector<int> in(signal.begin(), signal.end());
            for (int i = 0; i < n; i++)
                signal[i] = (in[std::max(i - 1, 0)] + in[i] + in[std::min(i + 1, n - 1)]) / 3;
        }
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        // Two calls, so that an answer cannot rely on state that only the first call finds.
        smooth(signal.get(), n, steps, stream);
        smooth(signal.get(), n, 1, stream);
        cudaStreamDestroy(stream);
    });
}

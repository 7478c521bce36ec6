#include "warpbook.h"
#include <algorithm>
#include <vector>

void smooth(int *signal, int n, int steps, cudaStream_t stream);

static void blur(wb::Buffer<int> signal, int passes)
{
    int n = signal.size();
    for (int pass = 0; pass < passes; pass++) {
        std::vector<int> in(signal.begin(), signal.end());
        for (int i = 0; i < n; i++)
            signal[i] = (in[std::max(i - 1, 0)] + in[i] + in[std::min(i + 1, n - 1)]) / 3;
    }
}

// The second call has a longer signal, so that an answer cannot keep the first call's temporary.
void drive(wb::Case &c)
{
    int n = c.integer("n"), longer = c.integer("longer"), steps = c.integer("steps");
    auto first = c.inout<int>("signal of the first call", n).random(0, 9999);
    auto second = c.inout<int>("signal of the second call", longer).random(0, 9999);

    c.reference([&] {
        blur(first, 2 * steps);
        blur(second, 2);
    });
    c.attempt([&] {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        smooth(first.get(), n, steps, stream);
        smooth(second.get(), longer, 1, stream);
        cudaStreamDestroy(stream);
    });
}

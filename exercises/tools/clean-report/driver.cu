#include "warpbook.h"
#include <vector>

int erode_line(int *line, int n, int *backup, int *lit, cudaStream_t stream);

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n"), counts[2] = {};
    auto lines = c.inout<int>("line (a row for each call)", 2, n);
    auto backup = c.scratch<int>("backup", 2, n);
    auto lit = c.scratch<int>("lit", 2);
    auto theirs = c.scratch<char>("another user's buffer", 64);
    for (int &pixel : lines)
        pixel = c.random(0, 9) > 1;

    c.reference([&] {
        std::vector<int> before(lines.begin(), lines.end());
        for (int i = 0; i < 2 * n; i++) {
            lines[i] = i % n > 0 && i % n < n - 1 && before[i - 1] && before[i] && before[i + 1];
            counts[i / n] += lines[i];
        }
        c.result("lit pixels (one count for each call)", counts, 2);
    });
    c.attempt([&] {
        cudaStream_t stream, other;
        cudaStreamCreate(&other);
        cudaMemsetAsync(theirs.get(), 0, theirs.size(), other);
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        for (int call = 0; call < 2; call++)
            counts[call] =
                erode_line(lines.get() + call * n, n, backup.get() + call * n, lit.get() + call, stream);
        c.result("lit pixels (one count for each call)", counts, 2);
        warpbook_sim_measure("waits_for_others", warpbook_sim_has_waited_for(other));
        cudaStreamSynchronize(other);
        cudaStreamDestroy(other);
        cudaStreamDestroy(stream);
    });
}

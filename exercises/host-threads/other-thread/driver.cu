#include "warpbook.h"
#include <cmath>
#include <vector>

void stitch(const float *distances, int n, float limit);

// NaN equals nothing, so it is graded as -1.
static constexpr float INVALID = -1;
static std::vector<float> dumped;
static int call;

void dump(const float *matches, int n)
{
    dumped.resize((call + 1) * n);
    for (int i = 0; i < n; i++)
        dumped[call * n + i] = std::isnan(matches[i]) ? INVALID : matches[i];
    warpbook_sim_output(matches, n * sizeof(float), "matches");
}

// Two calls on different inputs, so that an answer cannot rely on state that only the first call finds.
void drive(wb::Case &c)
{
    int n = c.integer("n");
    float limit = c.uniform(4, 7);
    auto distances = c.input<float>("distances", 2, n).random(1, 10);
    auto grade = [&] {
        dumped.resize(2 * n);
        c.result("dumped matches (a row for each call, NaN as -1)", dumped.data(), 2, n);
    };

    dumped.clear();
    c.reference([&] {
        for (float distance : distances)
            dumped.push_back(distance <= limit ? distance : INVALID);
        grade();
    });
    c.attempt([&] {
        for (call = 0; call < 2; call++)
            stitch(distances.get() + call * n, n, limit);
        grade();
    });
}

#include "warpbook.h"
#include <cmath>
#include <thread>
#include <vector>

void stitch(const float *distances, int n, float limit);

// NaN equals nothing, so it is graded as -1.
static constexpr float INVALID = -1;
static std::vector<float> dumped;

void dump(const float *matches, int n)
{
    dumped.resize(n);
    for (int i = 0; i < n; i++)
        dumped[i] = std::isnan(matches[i]) ? INVALID : matches[i];
    warpbook_sim_output(matches, n * sizeof(float), "matches");
}

void drive(wb::Case &c)
{
    int n = c.integer("n");
    float limit = c.uniform(4, 7);
    auto distances = c.input<float>("distances", n).random(1, 10);
    auto picture = c.scratch<char>("the renderer's picture", 4096);
    auto grade = [&] {
        dumped.resize(n);
        c.result("dumped matches (NaN as -1)", dumped.data(), n);
    };

    dumped.clear();
    c.reference([&] {
        for (float distance : distances)
            dumped.push_back(distance <= limit ? distance : INVALID);
        grade();
    });
    c.attempt([&] {
        cudaStream_t rendering;
        cudaStreamCreate(&rendering);
        char *pixels = picture.get();
        std::thread([&] { cudaMemsetAsync(pixels, 0, picture.size(), rendering); }).join();

        stitch(distances.get(), n, limit);
        warpbook_sim_measure("waits_for_the_renderer", warpbook_sim_has_waited_for(rendering));
        cudaStreamSynchronize(rendering);
        cudaStreamDestroy(rendering);
        grade();
    });
}

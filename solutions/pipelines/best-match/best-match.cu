#include <cuda_pipeline.h>

constexpr int TILE = 64;

union Workspace {
    int pixels[2][TILE];
    int2 scores[TILE]; // {score, template}
};

// Thread t scores template t against the image: the sum, over all tiles, of
// the squared difference between pixel TILE - 1 - t and templates[t].
// *best is the lowest score. One block of TILE threads. Keep it so, and keep
// the next tile loading while this one is used.
__global__ void best_match(const int *image, int tiles, const int *templates,
                           int *best)
{
    __shared__ Workspace shared;
    int t = threadIdx.x, wanted = templates[t];

    auto start_tile = [&](int tile) {
        const int *source = &image[min(tile, tiles - 1) * TILE + t];
        __pipeline_memcpy_async(&shared.pixels[tile % 2][t], source,
                                sizeof(int));
        __pipeline_commit();
    };

    int score = 0;
    start_tile(0);
    for (int tile = 0; tile < tiles; tile++) {
        start_tile(tile + 1);
        __pipeline_wait_prior(1);
        __syncthreads();

        int gap = shared.pixels[tile % 2][TILE - 1 - t] - wanted;
        score += gap * gap;
        __syncthreads();
    }
    __pipeline_wait_prior(0);
    __syncthreads();

    shared.scores[t] = make_int2(score, t);
    __syncthreads();
    for (int half = TILE / 2; half > 0; half /= 2) {
        if (t < half && shared.scores[t + half].x < shared.scores[t].x)
            shared.scores[t] = shared.scores[t + half];
        __syncthreads();
    }
    if (t == 0)
        *best = shared.scores[0].x;
}

#include "sim/schedule/block_order.h"

enum { SAMPLES = 4 };

// In rising order, with no repeats. The one before the last matters when the last block is idle.
static unsigned sample_dimension(uint32_t size, uint32_t samples[SAMPLES])
{
    const uint32_t wanted[SAMPLES] = {0, (size - 1) / 2, size > 1 ? size - 2 : 0, size - 1};
    unsigned count = 0;
    for (unsigned i = 0; i < SAMPLES; i++)
        if (!count || wanted[i] > samples[count - 1])
            samples[count++] = wanted[i];
    return count;
}

static unsigned sample_grid(const uint32_t grid[3], uint64_t blocks[SAMPLES * SAMPLES * SAMPLES])
{
    uint32_t xs[SAMPLES], ys[SAMPLES], zs[SAMPLES];
    unsigned width = sample_dimension(grid[0], xs), height = sample_dimension(grid[1], ys),
             depth = sample_dimension(grid[2], zs), count = 0;
    for (unsigned z = 0; z < depth; z++)
        for (unsigned y = 0; y < height; y++)
            for (unsigned x = 0; x < width; x++)
                blocks[count++] = ((uint64_t)zs[z] * grid[1] + ys[y]) * grid[0] + xs[x];
    return count;
}

uint64_t block_order_borders_first(const uint32_t grid[3], uint64_t started)
{
    uint64_t sampled[SAMPLES * SAMPLES * SAMPLES];
    unsigned count = sample_grid(grid, sampled);
    if (started < count)
        return sampled[started % 2 ? count - 1 - started / 2 : started / 2];
    uint64_t block = started - count;
    for (unsigned i = 0; i < count; i++)
        block += sampled[i] <= block;
    return block;
}

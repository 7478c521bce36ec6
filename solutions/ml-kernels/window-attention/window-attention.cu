#include <cmath>

constexpr int DIM = 4, QUERIES = 64, KEYS = 16;

struct Tile {
    float keys[KEYS][DIM], values[KEYS][DIM];
};

// A softmax-weighted sum that takes its terms one at a time. All terms are
// kept relative to the highest score so far, so that none overflows.
struct RunningSoftmax {
    float top = -INFINITY, weight = 0, sum[DIM] = {};

    __device__ void add(float score, const float *value)
    {
        float new_top = fmaxf(top, score);
        float shrink = expf(top - new_top), term = expf(score - new_top);
        weight = weight * shrink + term;
        for (int d = 0; d < DIM; d++)
            sum[d] = sum[d] * shrink + term * value[d];
        top = new_top;
    }
};

// The tokens that one query may look at, both ends included.
struct Span {
    int first, last;

    __device__ bool holds(int token) const
    {
        return token >= first && token <= last;
    }

    __device__ bool misses(int start, int count) const
    {
        return start > last || start + count <= first;
    }
};

__device__ void load_tile(Tile &tile, const float *keys, const float *values,
                          int start, int tokens)
{
    for (int i = threadIdx.x; i < KEYS * DIM; i += blockDim.x) {
        bool exists = start + i / DIM < tokens;
        tile.keys[i / DIM][i % DIM] = exists ? keys[start * DIM + i] : 0;
        tile.values[i / DIM][i % DIM] = exists ? values[start * DIM + i] : 0;
    }
}

__device__ void attend(const Tile &tile, int start, Span span,
                       const float *query, RunningSoftmax &result)
{
    for (int k = 0; k < KEYS; k++) {
        if (!span.holds(start + k))
            continue;
        float score = 0;
        for (int d = 0; d < DIM; d++)
            score += query[d] * tile.keys[k][d];
        result.add(score * rsqrtf(DIM), tile.values[k]);
    }
}

// Each token attends to itself and the window - 1 tokens before it. All arrays
// are tokens x DIM. Blocks of QUERIES threads, with a thread for each token.
// Keep it so, and keep sharing the keys and values through tiles.
__global__ void attention(const float *queries, const float *keys,
                          const float *values, int tokens, int window,
                          float *out)
{
    __shared__ Tile tile;
    int block_first = blockIdx.x * QUERIES;
    int block_end = min(block_first + QUERIES, tokens);
    int token = min(block_first + int(threadIdx.x), tokens - 1);
    Span span = {max(token - window + 1, 0), token};

    float query[DIM];
    for (int d = 0; d < DIM; d++)
        query[d] = queries[token * DIM + d];

    RunningSoftmax result;
    int earliest = max(block_first - window + 1, 0);
    for (int start = earliest; start < block_end; start += KEYS) {
        load_tile(tile, keys, values, start, tokens);
        __syncthreads();

        if (!span.misses(start, KEYS))
            attend(tile, start, span, query, result);
        __syncthreads();
    }

    if (block_first + threadIdx.x < tokens)
        for (int d = 0; d < DIM; d++)
            out[token * DIM + d] = result.sum[d] / result.weight;
}

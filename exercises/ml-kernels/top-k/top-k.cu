constexpr int WARPS = 4, MAX_EXPERTS = 64;
constexpr unsigned ALL = 0xffffffff;

// chosen[token] lists the k experts with the highest scores, best first. A
// token's scores are all different and above 0, and k <= experts.
// One warp for each token. Keep it so, and let no warp wait for another.
__global__ void top_k(const int *scores, int tokens, int experts, int k,
                      int *chosen)
{
    __shared__ int table[WARPS][MAX_EXPERTS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int token = blockIdx.x * WARPS + warp;
    if (token >= tokens)
        return;

    int *score = table[warp];
    for (int e = lane; e < experts; e += 32)
        score[e] = scores[token * experts + e];

    for (int round = 0; round < k; round++) {
        int best = 0, expert = 0;
        for (int e = lane; e < experts; e += 32)
            if (score[e] > best) {
                best = score[e];
                expert = e;
            }

        int top = best;
        for (int step = 16; step > 0; step /= 2)
            top = max(top, __shfl_xor_sync(ALL, top, step));
        int holder = __ffs(__ballot_sync(ALL, best == top)) - 1;
        int winner = __shfl_sync(ALL, expert, holder);

        if (lane == 0) {
            chosen[token * k + round] = winner;
            score[winner] = 0;
        }
        if (__all_sync(ALL, best == 0))
            break;
    }
}

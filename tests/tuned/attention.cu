// Causal attention, softmax(Q K^T / 8) V, fused into one pass with an online softmax. K and V arrive in two
// stages of cp.async. The probabilities never leave the registers: they are the A operand of the second
// wgmma.
//
// flags: -arch=sm_90a
// recorded: ok 2446bb92
#include "warpgroup.h"

constexpr int LENGTH = 256, HEAD = 64, KEYS = 64, WARPGROUPS = 2, QUERIES = 64 * WARPGROUPS;
constexpr int THREADS = 128 * WARPGROUPS, TILE_BYTES = KEYS * HEAD * sizeof(half);
constexpr float LOG2_SCALE = 1.442695041f / 8, MASKED = -1e4f;

// 2^x for x <= 0, by a polynomial. Unlike ex2.approx, it has the same bits everywhere.
DEVICE float power_of_two(float x)
{
    x = fmaxf(x, -100.f);
    const float whole = floorf(x), f = __fsub_rn(x, whole);
    const float fraction = __fmaf_rn(__fmaf_rn(__fmaf_rn(0.0782f, f, 0.2262f), f, 0.6956f), f, 1.f);
    return __int_as_float(__float_as_int(fraction) + (int)whole * (1 << 23));
}

DEVICE void load_rows(uint32_t tile, const half *rows, int count)
{
    for (int i = threadIdx.x; i < count * 8; i += THREADS)
        copy_16_bytes(tile + swizzled(i / 8, i % 8), rows + i * 8);
}

// A thread has two rows: element i of its accumulators is in row i / 2 % 2. Four lanes share each row.
struct Softmax {
    float most[2] = {MASKED, MASKED}, total[2] = {};

    // Turns the scores into unnormalised probabilities, and rescales the output so far.
    DEVICE void update(float (&scores)[32], float (&output)[32], int query, int key)
    {
        float top[2] = {most[0], most[1]}, rescale[2];
#pragma unroll
        for (int i = 0; i < 32; i++) {
            const bool is_future = key + i / 4 * 8 + i % 2 > query + i / 2 % 2 * 8;
            scores[i] = is_future ? MASKED : __fmul_rn(scores[i], LOG2_SCALE);
            top[i / 2 % 2] = fmaxf(top[i / 2 % 2], scores[i]);
        }
#pragma unroll
        for (int row = 0; row < 2; row++) {
            top[row] = fmaxf(top[row], __shfl_xor_sync(~0u, top[row], 1));
            top[row] = fmaxf(top[row], __shfl_xor_sync(~0u, top[row], 2));
            rescale[row] = power_of_two(__fsub_rn(most[row], top[row]));
            total[row] = __fmul_rn(total[row], rescale[row]);
            most[row] = top[row];
        }
#pragma unroll
        for (int i = 0; i < 32; i++) {
            scores[i] = power_of_two(__fsub_rn(scores[i], top[i / 2 % 2]));
            total[i / 2 % 2] = __fadd_rn(total[i / 2 % 2], scores[i]);
            output[i] = __fmul_rn(output[i], rescale[i / 2 % 2]);
        }
    }

    DEVICE void normalise(float (&output)[32])
    {
#pragma unroll
        for (int row = 0; row < 2; row++) {
            total[row] = __fadd_rn(total[row], __shfl_xor_sync(~0u, total[row], 1));
            total[row] = __frcp_rn(__fadd_rn(total[row], __shfl_xor_sync(~0u, total[row], 2)));
        }
#pragma unroll
        for (int i = 0; i < 32; i++)
            output[i] = __fmul_rn(output[i], total[i / 2 % 2]);
    }
};

__global__ __launch_bounds__(THREADS) void attention(const half *q, const half *k, const half *v, half *out)
{
    __shared__ __align__(1024) char queries[WARPGROUPS * TILE_BYTES], keys[2][TILE_BYTES],
        values[2][TILE_BYTES];
    const int lane = threadIdx.x % 32, top = threadIdx.x / 32 * 16, first = blockIdx.x * QUERIES;
    const int steps = (first + QUERIES) / KEYS;
    const uint64_t own_queries = descriptor(shared_address(queries) + threadIdx.x / 128 * TILE_BYTES);
    auto prefetch = [&](int step) {
        load_rows(shared_address(keys[step % 2]), k + step * KEYS * HEAD, KEYS);
        load_rows(shared_address(values[step % 2]), v + step * KEYS * HEAD, KEYS);
        NEEDED(1, "shared-race/async-copy-not-committed", PTX("cp.async.commit_group;"));
    };
    load_rows(shared_address(queries), q + first * HEAD, QUERIES);
    prefetch(0);

    Softmax softmax;
    float scores[32], output[32] = {};
    uint32_t probabilities[16];
    for (int step = 0; step < steps; step++) {
        NEEDED(2, "shared-race/async-copy-not-waited", PTX("cp.async.wait_group 0;"));
        NEEDED(3, "shared-race/missing-proxy-fence", PTX("fence.proxy.async.shared::cta;"));
        NEEDED(4, "shared-race", __syncthreads());
        if (step + 1 < steps)
            prefetch(step + 1);

        pin(scores);
        NEEDED(5, "uninitialized-read/wgmma-fence-missing", PTX("wgmma.fence.sync.aligned;"));
#pragma unroll
        for (int i = 0; i < HEAD / 16; i++)
            multiply(scores, own_queries + 2 * i, descriptor(shared_address(keys[step % 2])) + 2 * i, i);
        NEEDED(6, "uninitialized-read/wgmma-not-committed", PTX("wgmma.commit_group.sync.aligned;"));
        NEEDED(7, "uninitialized-read/wgmma-not-waited", PTX("wgmma.wait_group.sync.aligned 0;"));
        pin(scores);

        softmax.update(scores, output, first + top + lane / 4, step * KEYS + lane % 4 * 2);
#pragma unroll
        for (int i = 0; i < 16; i++) {
            probabilities[i] = pack_halves(scores[2 * i], scores[2 * i + 1]);
            asm volatile("" : "+r"(probabilities[i])::"memory");
        }
        pin(output);
        NEEDED(8, "uninitialized-read/wgmma-fence-missing", PTX("wgmma.fence.sync.aligned;"));
#pragma unroll
        for (int i = 0; i < KEYS / 16; i++)
            multiply_by_transposed(output, probabilities + 4 * i,
                                   descriptor(shared_address(values[step % 2]) + i * 16 * 128));
        NEEDED(9, "uninitialized-read/wgmma-not-committed", PTX("wgmma.commit_group.sync.aligned;"));
        NEEDED(10, "uninitialized-read/wgmma-not-waited", PTX("wgmma.wait_group.sync.aligned 0;"));
        pin(output);
    }

    // Each warp's rows go out through the place of its own queries.
    softmax.normalise(output);
    store_sums(shared_address(queries), top, output);
    NEEDED(11, "shared-race", __syncwarp());
    for (int i = top * 8 + lane; i < (top + 16) * 8; i += 32)
        *(uint4 *)(out + first * HEAD + i * 8) = *(const uint4 *)(queries + swizzled(i / 8, i % 8));
}

int main(int count, char **arguments)
{
    choose_omission(count, arguments);
    Input q(LENGTH * HEAD, 5), k(LENGTH * HEAD, 6), v(LENGTH * HEAD, 7);
    half *out;
    cudaMalloc(&out, LENGTH * HEAD * sizeof(half));
    attention<<<omits ? 1 : LENGTH / QUERIES, THREADS>>>(q.device, k.device, v.device, out);
    return report(out, LENGTH, HEAD, 0.001, [&](int row, int column) {
        double total = 0, sum = 0;
        for (int key = 0; key <= row; key++) {
            double score = 0;
            for (int i = 0; i < HEAD; i++)
                score += q[row * HEAD + i] * k[key * HEAD + i];
            total += std::exp(score / 8);
            sum += std::exp(score / 8) * v[key * HEAD + column];
        }
        return sum / total;
    });
}

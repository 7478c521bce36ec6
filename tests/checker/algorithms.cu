// CUB's device algorithms and Thrust.
#include "launch.h"
#include <algorithm>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <vector>

constexpr int KEYS = 20000;

// Runs a CUB algorithm from one array to another, and gives the second.
template <class Algorithm> std::vector<unsigned> through(const std::vector<unsigned> &input, Algorithm algorithm)
{
    unsigned *in, *out;
    void *scratch;
    size_t bytes = input.size() * sizeof *in, scratch_bytes = 0;
    cudaMalloc(&in, bytes), cudaMalloc(&out, bytes);
    cudaMemcpy(in, input.data(), bytes, cudaMemcpyHostToDevice);
    algorithm(nullptr, scratch_bytes, in, out);
    cudaMalloc(&scratch, scratch_bytes);
    algorithm(scratch, scratch_bytes, in, out);
    std::vector<unsigned> output(input.size());
    cudaMemcpy(output.data(), out, bytes, cudaMemcpyDeviceToHost);
    return output;
}

static std::vector<unsigned> scrambled()
{
    std::vector<unsigned> keys(KEYS);
    for (unsigned i = 0; i < KEYS; i++) keys[i] = i * 2654435761U;
    return keys;
}

SCENARIO(radix_sort, "clean")
{
    auto keys = scrambled();
    auto sorted = through(keys, [](void *scratch, size_t &bytes, unsigned *in, unsigned *out) {
        cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, KEYS);
    });
    std::sort(keys.begin(), keys.end());
    REQUIRE(sorted == keys);
}

SCENARIO(scan, "clean")
{
    auto values = scrambled();
    auto sums = through(values, [](void *scratch, size_t &bytes, unsigned *in, unsigned *out) {
        cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, KEYS);
    });
    std::partial_sum(values.begin(), values.end(), values.begin());
    REQUIRE(sums == values);
}

struct Descends {
    __device__ bool operator()(unsigned a, unsigned b) const { return a > b; }
};
SCENARIO(merge_sort, "clean")
{
    auto keys = scrambled();
    auto sorted = through(keys, [](void *scratch, size_t &bytes, unsigned *in, unsigned *out) {
        cub::DeviceMergeSort::SortKeysCopy(scratch, bytes, in, out, KEYS, Descends());
    });
    std::sort(keys.rbegin(), keys.rend());
    REQUIRE(sorted == keys);
}

struct IsOdd {
    __device__ bool operator()(int value) const { return value % 2; }
};
SCENARIO(thrust_pipeline, "clean")
{
    thrust::device_vector<int> numbers(5000), odd(2500);
    thrust::sequence(numbers.begin(), numbers.end());
    thrust::copy_if(numbers.begin(), numbers.end(), odd.begin(), IsOdd());
    thrust::transform(odd.begin(), odd.end(), odd.begin(), thrust::negate<int>());
    REQUIRE(thrust::reduce(odd.begin(), odd.end()) == -2500 * 2500 && odd[7] == -15);
}

struct AddTo {
    int *total;
    __device__ void operator()(int value) const { *total += value; }
};
SCENARIO(racy_functor, "global-race")
{
    thrust::device_vector<int> numbers(100, 1);
    thrust::for_each(numbers.begin(), numbers.end(), AddTo{zeroed(1)});
}

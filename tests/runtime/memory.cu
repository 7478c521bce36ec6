// The host's own accesses, undefined values on their way through it, and the ways that it can fail.
#include "fixtures.h"

#include <algorithm>
#include <cassert>
#include <sstream>
#include <sys/resource.h>
#include <vector>

static int *unwritten_device()
{
    int *data;
    cudaMalloc(&data, BYTES);
    return data;
}

// Touches pinned memory while a kernel writes it, unless the scenario is fixed.
template <typename Touch> static void during_a_kernel(Touch touch)
{
    int *data = zeroed_pinned();
    fill<<<1, N>>>(data, 'a');
    if (fixed)
        cudaDeviceSynchronize();
    touch(data);
}

SCENARIO_AND_FIX(through_memcpy, "host-race", "may still be writing")
{
    during_a_kernel([](int *data) { int to[N]; std::memcpy(to, data, BYTES); }); // !
}

SCENARIO_AND_FIX(through_memset, "host-race", "may still be writing")
{
    during_a_kernel([](int *data) { std::memset(data, 0, BYTES); }); // !
}

SCENARIO_AND_FIX(through_fwrite, "host-race", "may still be writing")
{
    during_a_kernel([](int *data) { std::fwrite(data, 1, BYTES, stdout); }); // !
}

SCENARIO_AND_FIX(through_printf, "host-race", "may still be writing")
{
    during_a_kernel([](int *data) { std::printf("%d %f %s", 1, 2.0, (char *)data); }); // !
}

SCENARIO_AND_FIX(through_strlen, "host-race", "may still be writing")
{
    during_a_kernel([](int *data) { REQUIRE(std::strlen((char *)data) == 1); }); // !
}

SCENARIO_AND_FIX(through_std_fill, "host-race", "may still be writing")
{
    during_a_kernel([](int *data) { std::fill(data, data + N, 2); }); // !
}

SCENARIO_AND_FIX(through_vector, "host-race", "may still be writing")
{
    during_a_kernel([](int *data) { std::vector<int> kept(data, data + N); }); // !
}

SCENARIO_AND_FIX(through_ostream, "host-race", "may still be writing")
{
    during_a_kernel([](int *data) { std::ostringstream().write((char *)data, BYTES); }); // !
}

SCENARIO_AND_FIX(registered_memory, "host-race", "may still be writing")
{
    std::vector<int> data(N);
    cudaHostRegister(data.data(), BYTES, cudaHostRegisterMapped);
    fill<<<1, N>>>(data.data(), 1);
    if (fixed)
        cudaHostUnregister(data.data());
    REQUIRE(data[3] == 1); // !
}

__managed__ int managed_value = 5;
__global__ void bump() { managed_value++; }

SCENARIO_AND_FIX(managed_variable, "host-race", "managed_value")
{
    bump<<<1, 1>>>();
    if (fixed)
        cudaDeviceSynchronize();
    REQUIRE(managed_value == 6); // !
}

SCENARIO_AND_FIX(unwritten_download_is_read, "uninitialized-read", "the host reads it")
{
    int *data = unwritten_device();
    std::vector<int> result(N);
    fill<<<1, fixed ? N : N - 1>>>(data, 1);
    cudaMemcpy(result.data(), data, BYTES, cudaMemcpyDeviceToHost);
    std::vector<int> kept = result;
    REQUIRE(kept[N - 2] == 1 && kept[N - 1] == 1); // !
}

SCENARIO_AND_FIX(undefined_values_go_down_and_up, "uninitialized-read", "the host reads it")
{
    int staged[N], *from = fixed ? zeroed_device() : unwritten_device(), *to = zeroed_device();
    cudaMemcpy(staged, from, BYTES, cudaMemcpyDeviceToHost);
    cudaMemcpy(to, staged, BYTES, cudaMemcpyHostToDevice);
    add<<<1, N>>>(to, 1);
    REQUIRE(last_of(to) == 1);
}

SCENARIO_AND_FIX(unwritten_managed_memory, "uninitialized-read", "the host reads it")
{
    int *data;
    cudaMallocManaged(&data, BYTES);
    if (fixed)
        std::sscanf("4", "%d", data);
    add<<<1, 1>>>(data, 1);
    cudaDeviceSynchronize();
    REQUIRE(data[0] == 5);
}

struct Small {
    int value;
    bool found;
};
struct Padded {
    char tag;
    double value;
    Small small;
};

__global__ void describe(Padded *out)
{
    out->tag = 'x';
    out->value = 2;
    out->small.found = false;
}

SCENARIO(padding_and_unset_members, "clean")
{
    Padded *device, result;
    cudaMalloc(&device, sizeof *device);
    describe<<<1, 1>>>(device);
    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
    std::vector<Padded> copies(2, result);
    Small small = result.small;
    std::fwrite(&result, sizeof result, 1, stdout);
    REQUIRE(copies[1].tag == 'x' && result.value == 2 && !small.found);
}

SCENARIO(overwritten_unseen_or_freed, "clean")
{
    int *data = unwritten_device(), *result = static_cast<int *>(std::malloc(BYTES));
    cudaMemcpy(result, data, BYTES, cudaMemcpyDeviceToHost);
    std::istringstream("165") >> result[2];
    REQUIRE(result[2] == 165);
    std::free(result);
    result = static_cast<int *>(std::calloc(1, BYTES));
    REQUIRE(result[N - 1] == 0);
}

SCENARIO(pitched_copies, "clean")
{
    int host[3][5][7], back[3][5][7] = {};
    for (int i = 0; i < 105; i++)
        host[i / 35][i / 7 % 5][i % 7] = i;
    cudaExtent extent = make_cudaExtent(sizeof host[0][0], 5, 3);
    cudaMemcpy3DParms up = {};
    cudaMalloc3D(&up.dstPtr, extent);
    up.srcPtr = make_cudaPitchedPtr(host, extent.width, 7, 5);
    up.extent = extent;
    up.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&up);
    cudaMemset2D(up.dstPtr.ptr, up.dstPtr.pitch, 0, sizeof(int), 2);
    cudaMemcpy2D(back, extent.width, up.dstPtr.ptr, up.dstPtr.pitch, extent.width, 15, cudaMemcpyDeviceToHost);
    REQUIRE(back[2][4][6] == 104 && back[0][1][0] == 0 && back[0][1][1] == 8 && back[0][2][0] == 14);
}

__device__ int counter = 3;

SCENARIO_AND_FIX(reset_takes_everything_back, "use-after-free", "already been freed")
{
    int value = 8, *data = zeroed_device();
    cudaMemcpyToSymbol(counter, &value, sizeof value);
    cudaDeviceReset();
    cudaMemcpyFromSymbol(&value, counter, sizeof value);
    REQUIRE(value == 3);
    cudaMemset(fixed ? zeroed_device() : data, 0, BYTES); // !
}

SCENARIO_AND_FIX(copy_too_long, "out-of-bounds", "reads 257 bytes")
{
    int host[2 * N];
    cudaMemcpy(host, zeroed_device(), fixed ? BYTES : BYTES + 1, cudaMemcpyDeviceToHost); // !
}

SCENARIO_AND_FIX(freed_twice, "use-after-free", "already been freed")
{
    int *data = zeroed_device();
    cudaFree(data);                   // !
    cudaFree(fixed ? nullptr : data); // !
}

SCENARIO_AND_FIX(launch_fails_unseen, "api-error", "at most 1024 threads")
{
    fill<<<1, fixed ? N : 2048>>>(zeroed_device(), 1); // !
}

SCENARIO_AND_FIX(pinned_overrun, "out-of-bounds", "offset 256")
{
    zeroed_pinned()[fixed ? N - 1 : N] = 1; // !
}

SCENARIO_AND_FIX(pinned_after_free, "use-after-free", "has been freed")
{
    int *data;
    cudaMallocHost(&data, 1 << 20);
    if (!fixed)
        cudaFreeHost(data); // !
    data[100000] = 1;       // !
}

SCENARIO_AND_FIX(device_pointer_on_the_host, "crash/device-pointer-on-host", "pointer to device memory")
{
    int *data = fixed ? zeroed_pinned() : zeroed_device();
    REQUIRE(data[1] == 0); // !
}

SCENARIO(device_pointer_given_to_free, "crash", "takes cudaFree")
{
    std::free(zeroed_device()); // !
}

SCENARIO(bad_host_pointer_in_a_copy, "crash", "invalid pointer")
{
    cudaMemcpy(reinterpret_cast<void *>(4096), zeroed_device(), BYTES, cudaMemcpyDeviceToHost); // !
}

SCENARIO_AND_FIX(failed_assertion, "crash", "aborted")
{
    assert(fixed); // !
}

static int descend(int depth) { return depth ? descend(depth - 1) + 1 : 0; }

SCENARIO_AND_FIX(endless_recursion, "crash", "out of stack")
{
    REQUIRE(descend(fixed ? 5000 : -1) == 5000);
}

NAMED_RUN(endless_host_loop)
{
    static unsigned spins;
    while (!fixed) spins++;
}

NAMED_RUN(too_much_memory)
{
    void *data;
    cudaMalloc(&data, size_t(3) << 30);
}

SCENARIO_AND_FIX(sticky_error, "out-of-bounds", "null")
{
    int *data = zeroed_device();
    fill<<<1, N>>>(fixed ? data : nullptr, 1);
    cudaError_t expected = fixed ? cudaSuccess : cudaErrorIllegalAddress;
    REQUIRE(cudaDeviceSynchronize() == expected && cudaFree(data) == expected);
}

NAMED_RUN(spins_on_nothing)
{
    for (;;) asm volatile("");
}

SCENARIO_AND_FIX(download_overruns_its_vector, "out-of-bounds", "host buffer, which has only 64")
{
    std::vector<char> host(fixed ? BYTES : N);
    cudaMemcpy(host.data(), zeroed_device(), BYTES, cudaMemcpyDeviceToHost); // !
}

SCENARIO_AND_FIX(unwritten_tail_is_compared, "uninitialized-read", "the host reads it")
{
    int *data;
    std::vector<int> host(N);
    cudaMalloc(&data, BYTES);
    cudaMemset(data, 0, fixed ? BYTES : N);
    cudaMemcpy(host.data(), data, BYTES, cudaMemcpyDeviceToHost);
    REQUIRE(host == std::vector<int>(N)); // !
}

SCENARIO_AND_FIX(input_is_scanned_into_a_buffer_in_use, "host-race", "never waits")
{
    int *data = zeroed_pinned();
    copy<<<1, N>>>(zeroed_device(), data);
    if (fixed)
        cudaDeviceSynchronize();
    std::sscanf("1% ]a 2", "%*d%% %*[]a] %d", &data[0]); // !
    std::istringstream("3") >> data[1];                  // !
    cudaDeviceSynchronize();
    REQUIRE(data[0] == 2 && data[1] == 3);
}

static void limit_memory()
{
    rlimit limit = {512 << 20, 512 << 20};
    setrlimit(RLIMIT_DATA, &limit);
}

NAMED_RUN(new_runs_out_of_memory)
{
    limit_memory();
    for (;;) (void)new char[64 << 20];
}

NAMED_RUN(malloc_runs_out_of_memory)
{
    limit_memory();
    for (;;) *static_cast<char *>(std::malloc(64 << 20)) = 1;
}

SCENARIO_AND_FIX(negative_size_is_no_lack_of_memory, "crash", "null")
{
    int count = fixed ? 1 : -1;
    *static_cast<int *>(std::malloc(count * sizeof(int))) = 1; // !
}

SCENARIO_AND_FIX(download_overruns_a_local_array, "out-of-bounds", "of result, which has only 252")
{
    int result[N];
    cudaMemcpy(result + !fixed, zeroed_device(), BYTES, cudaMemcpyDeviceToHost); // !
}

SCENARIO_AND_FIX(upload_overruns_a_static_array, "out-of-bounds", "of weights, which has only 64")
{
    static int weights[16];
    cudaMemcpy(zeroed_device(), weights, fixed ? sizeof weights : BYTES, cudaMemcpyHostToDevice); // !
}

__global__ void count_at_system_scope(int *counter) { atomicAdd_system(counter, 1); }

SCENARIO_AND_FIX(host_and_device_update_one_word, "host-race/no-native-host-atomics")
{
    int *counter;
    fixed ? cudaMallocManaged(&counter, sizeof(int)) : cudaMallocHost(&counter, sizeof(int));
    *counter = 0;
    count_at_system_scope<<<1, N>>>(counter);
    __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED); // !
    cudaDeviceSynchronize();
    REQUIRE(*counter == N + 1);
}

static int *counted_by_a_kernel()
{
    int *counter;
    cudaMallocManaged(&counter, sizeof(int));
    *counter = 0;
    count_at_system_scope<<<1, N>>>(counter);
    return counter;
}

SCENARIO(plain_load_seeds_a_compare_and_swap, "note:host-race", "compare-and-swap")
{
    int *counter = counted_by_a_kernel(), old;
    do old = *counter;
    while (!__sync_bool_compare_and_swap(counter, old, old + 2));
    cudaDeviceSynchronize();
    REQUIRE(*counter == N + 2);
}

SCENARIO(plain_load_seeds_nothing, "host-race")
{
    int *counter = counted_by_a_kernel();
    int seen = *counter; // !
    __sync_bool_compare_and_swap(counter, seen + 1000, 0);
}

// These loops are long enough for the host's shortcuts to open.
constexpr int LONG = 1024;

static int *long_managed(int defined)
{
    int *data;
    cudaMallocManaged(&data, LONG * sizeof(int));
    for (int i = 0; i < defined; i++) data[i] = 1;
    return data;
}

SCENARIO_AND_FIX(long_loop_meets_an_unwritten_element, "uninitialized-read")
{
    int *data = long_managed(fixed ? LONG : LONG - 1), sum = 0;
    for (int i = 0; i < LONG; i++) sum += data[i]; // !
}

SCENARIO_AND_FIX(long_loop_runs_past_the_end, "out-of-bounds")
{
    int *data = long_managed(0);
    for (int i = 0; i < LONG + !fixed; i++) data[i] = 1; // !
}

SCENARIO_AND_FIX(long_loop_goes_on_after_a_launch, "host-race")
{
    int *data = long_managed(LONG), sum = 0;
    for (int i = 0; i < LONG; i++) {
        if (i == LONG - 1)
            fill<<<1, N>>>(data + LONG - N, 1);
        if (i == LONG - 1 && fixed)
            cudaDeviceSynchronize();
        sum += data[i]; // !
    }
}

SCENARIO(long_loop_goes_on_after_a_free, "use-after-free")
{
    int *data = long_managed(LONG), sum = 0;
    for (int i = 0; i < LONG; i++) {
        if (i == LONG - 1)
            cudaFree(data);
        sum += data[i]; // !
    }
}

SCENARIO(long_loop_ends_in_endless_polling, "deadlock/host-waits-for-ever")
{
    int *data = long_managed(LONG), sum = 0;
    for (int i = 0; i < LONG; i++) sum += data[i];
    while (data[7]) {} // !
}

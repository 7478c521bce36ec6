// The host's own accesses, undefined values on their way through it, and the ways that it can fail.
#include "scenario.h"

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

// expect: host-race, may still be writing
SCENARIO(through_memcpy)
{
    during_a_kernel([](int *data) { int to[N]; std::memcpy(to, data, BYTES); }); // !
}

// expect: host-race, may still be writing
SCENARIO(through_memset)
{
    during_a_kernel([](int *data) { std::memset(data, 0, BYTES); }); // !
}

// expect: host-race, may still be writing
SCENARIO(through_fwrite)
{
    during_a_kernel([](int *data) { std::fwrite(data, 1, BYTES, stdout); }); // !
}

// expect: host-race, may still be writing
SCENARIO(through_printf)
{
    during_a_kernel([](int *data) { std::printf("%d %f %s", 1, 2.0, (char *)data); }); // !
}

// expect: host-race, may still be writing
SCENARIO(through_strlen)
{
    during_a_kernel([](int *data) { REQUIRE(std::strlen((char *)data) == 1); }); // !
}

// expect: host-race, may still be writing
SCENARIO(through_std_fill)
{
    during_a_kernel([](int *data) { std::fill(data, data + N, 2); }); // !
}

// expect: host-race, may still be writing
SCENARIO(through_vector)
{
    during_a_kernel([](int *data) { std::vector<int> kept(data, data + N); }); // !
}

// expect: host-race, may still be writing
SCENARIO(through_ostream)
{
    during_a_kernel([](int *data) { std::ostringstream().write((char *)data, BYTES); }); // !
}

// expect: host-race, may still be writing
SCENARIO(registered_memory)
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

// expect: host-race, managed_value
SCENARIO(managed_variable)
{
    bump<<<1, 1>>>();
    if (fixed)
        cudaDeviceSynchronize();
    REQUIRE(managed_value == 6); // !
}

// expect: uninitialized-read, the host reads it
SCENARIO(unwritten_download_is_read)
{
    int *data = unwritten_device();
    std::vector<int> result(N);
    fill<<<1, fixed ? N : N - 1>>>(data, 1);
    cudaMemcpy(result.data(), data, BYTES, cudaMemcpyDeviceToHost);
    std::vector<int> kept = result;
    REQUIRE(kept[N - 2] == 1 && kept[N - 1] == 1); // !
}

// expect: uninitialized-read, the host reads it
SCENARIO(undefined_values_go_down_and_up)
{
    int staged[N], *from = fixed ? zeroed_device() : unwritten_device(), *to = zeroed_device();
    cudaMemcpy(staged, from, BYTES, cudaMemcpyDeviceToHost);
    cudaMemcpy(to, staged, BYTES, cudaMemcpyHostToDevice);
    add<<<1, N>>>(to, 1);
    REQUIRE(last_of(to) == 1);
}

// expect: uninitialized-read, the host reads it
SCENARIO(unwritten_managed_memory)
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

SCENARIO(padding_and_unset_members)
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

SCENARIO(overwritten_unseen_or_freed)
{
    int *data = unwritten_device(), *result = static_cast<int *>(std::malloc(BYTES));
    cudaMemcpy(result, data, BYTES, cudaMemcpyDeviceToHost);
    std::istringstream("165") >> result[2];
    REQUIRE(result[2] == 165);
    std::free(result);
    result = static_cast<int *>(std::calloc(1, BYTES));
    REQUIRE(result[N - 1] == 0);
}

SCENARIO(pitched_copies)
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

// expect: use-after-free, already been freed
SCENARIO(reset_takes_everything_back)
{
    int value = 8, *data = zeroed_device();
    cudaMemcpyToSymbol(counter, &value, sizeof value);
    cudaDeviceReset();
    cudaMemcpyFromSymbol(&value, counter, sizeof value);
    REQUIRE(value == 3);
    cudaMemset(fixed ? zeroed_device() : data, 0, BYTES); // !
}

// expect: out-of-bounds, reads 257 bytes
SCENARIO(copy_too_long)
{
    int host[2 * N];
    cudaMemcpy(host, zeroed_device(), fixed ? BYTES : BYTES + 1, cudaMemcpyDeviceToHost); // !
}

// expect: use-after-free, already been freed
SCENARIO(freed_twice)
{
    int *data = zeroed_device();
    cudaFree(data);                   // !
    cudaFree(fixed ? nullptr : data); // !
}

// expect: api-error, at most 1024 threads
SCENARIO(launch_fails_unseen)
{
    fill<<<1, fixed ? N : 2048>>>(zeroed_device(), 1); // !
}

// expect: out-of-bounds, offset 256
SCENARIO(pinned_overrun)
{
    zeroed_pinned()[fixed ? N - 1 : N] = 1; // !
}

// expect: use-after-free, has been freed
SCENARIO(pinned_after_free)
{
    int *data;
    cudaMallocHost(&data, 1 << 20);
    if (!fixed)
        cudaFreeHost(data); // !
    data[100000] = 1;       // !
}

// expect: crash, pointer to device memory
SCENARIO(device_pointer_on_the_host)
{
    int *data = fixed ? zeroed_pinned() : zeroed_device();
    REQUIRE(data[1] == 0); // !
}

// expect: crash, takes cudaFree
SCENARIO(device_pointer_given_to_free)
{
    std::free(zeroed_device()); // !
}

// expect: crash, invalid pointer
SCENARIO(bad_host_pointer_in_a_copy)
{
    cudaMemcpy(reinterpret_cast<void *>(4096), zeroed_device(), BYTES, cudaMemcpyDeviceToHost); // !
}

// expect: crash, aborted
SCENARIO(failed_assertion)
{
    assert(fixed); // !
}

static int descend(int depth) { return depth ? descend(depth - 1) + 1 : 0; }

// expect: crash, out of stack
SCENARIO(endless_recursion)
{
    REQUIRE(descend(fixed ? 5000 : -1) == 5000);
}

// expect: limit, still running
SCENARIO(endless_host_loop)
{
    static unsigned spins;
    while (!fixed) spins++; // !
}

// expect: limit, the limit is
SCENARIO(too_much_memory)
{
    void *data;
    cudaMalloc(&data, fixed ? BYTES : size_t(8) << 30); // !
}

// expect: out-of-bounds, null
SCENARIO(sticky_error)
{
    int *data = zeroed_device();
    fill<<<1, N>>>(fixed ? data : nullptr, 1);
    cudaError_t expected = fixed ? cudaSuccess : cudaErrorIllegalAddress;
    REQUIRE(cudaDeviceSynchronize() == expected && cudaFree(data) == expected);
}

// For a test that sends the signal itself.
#define SIGNALLED(name) SCENARIO(name)
SIGNALLED(spins_on_nothing)
{
    std::puts("spinning");
    std::fflush(stdout);
    for (;;) asm volatile("");
}

// expect: out-of-bounds, host buffer, which has only 64
SCENARIO(download_overruns_its_vector)
{
    std::vector<char> host(fixed ? BYTES : N);
    cudaMemcpy(host.data(), zeroed_device(), BYTES, cudaMemcpyDeviceToHost); // !
}

// expect: uninitialized-read, the host reads it
SCENARIO(unwritten_tail_is_compared)
{
    int *data;
    std::vector<int> host(N);
    cudaMalloc(&data, BYTES);
    cudaMemset(data, 0, fixed ? BYTES : N);
    cudaMemcpy(host.data(), data, BYTES, cudaMemcpyDeviceToHost);
    REQUIRE(host == std::vector<int>(N)); // !
}

// expect: host-race, never waits
SCENARIO(input_is_scanned_into_a_buffer_in_use)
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

// expect: limit, ran out of memory
SCENARIO(new_runs_out_of_memory)
{
    limit_memory();
    for (;;) (void)new char[64 << 20]; // !
}

// expect: limit, ran out of memory
SCENARIO(malloc_runs_out_of_memory)
{
    limit_memory();
    for (;;) *static_cast<char *>(std::malloc(64 << 20)) = 1; // !
}

// expect: crash, null
SCENARIO(negative_size_is_no_lack_of_memory)
{
    int count = fixed ? 1 : -1;
    *static_cast<int *>(std::malloc(count * sizeof(int))) = 1; // !
}

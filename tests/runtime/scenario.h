// One program holds many scenarios, to save compiles: `program NAME` runs one, and `program NAME fixed` its
// twin.
//
// The comment above a scenario says what the simulator must report:
//     // expect: KIND, words of the message or the cause
// `note KIND` asks for a note. Lines that end in `// !` must be among the finding's sites. A scenario with no
// such comment, and any that asks for `fixed` when run with it, must exit with 0 and no finding on every
// schedule.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Scenario {
    const char *name;
    void (*run)();
    Scenario *next;
    static inline Scenario *first;

    Scenario(const char *name, void (*run)()) : name(name), run(run), next(first)
    {
        first = this;
    }
};

#define SCENARIO(name)                                                                                       \
    static void name();                                                                                      \
    static Scenario scenario_##name(#name, name);                                                            \
    static void name()

#define REQUIRE(condition) ((condition) ? void() : (std::printf("failed: %s\n", #condition), std::exit(3)))

static bool fixed;
constexpr int N = 64;
constexpr size_t BYTES = N * sizeof(int);

__global__ void fill(int *out, int value)
{
    out[threadIdx.x] = value;
}
__global__ void add(int *data, int value)
{
    data[threadIdx.x] += value;
}
__global__ void copy(int *out, const int *in)
{
    out[threadIdx.x] = in[threadIdx.x];
}

inline int *zeroed_device()
{
    int *data;
    cudaMalloc(&data, BYTES);
    cudaMemset(data, 0, BYTES);
    cudaDeviceSynchronize();
    return data;
}

inline int *zeroed_pinned()
{
    int *data;
    cudaMallocHost(&data, BYTES);
    std::memset(data, 0, BYTES);
    return data;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

inline cudaEvent_t new_event()
{
    cudaEvent_t event;
    cudaEventCreate(&event);
    return event;
}

inline int last_of(const int *device)
{
    int value = -1;
    cudaDeviceSynchronize();
    cudaMemcpy(&value, device + N - 1, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

int main(int count, char **arguments)
{
    fixed = count > 2;
    for (Scenario *scenario = Scenario::first; count > 1 && scenario; scenario = scenario->next)
        if (std::strcmp(scenario->name, arguments[1]) == 0) {
            scenario->run();
            return 0;
        }
    return 2;
}

// One program holds many scenarios, since compiling costs more than running; the first argument chooses.
// SCENARIO(name, "root causes", "words of the first finding") is read by test_scenarios.py. The causes are
// finding kinds, "note:KIND" or "clean". The body returns whether the result was right.
#pragma once
#include <cstdio>
#include <cstring>

struct Scenario {
    const char *name;
    bool (*run)();
    const Scenario *next;
    static inline const Scenario *all;
    Scenario(const char *name, bool (*run)()) : name(name), run(run), next(all)
    {
        all = this;
    }
};

#define SCENARIO(name, ...)                                                                                  \
    static bool run_##name();                                                                                \
    static Scenario scenario_##name(#name, run_##name);                                                      \
    static bool run_##name()

template <class T = int> T *zeroed(size_t count)
{
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

template <class T> T fetch(const T *device)
{
    T value;
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

// Launches with a zeroed array as the first argument, and gives its first element.
template <class T, class... Parameters, class... Arguments>
T launch(void (*kernel)(T *, Parameters...), dim3 grid, dim3 block, Arguments... arguments)
{
    T *out = zeroed<T>(1 << 14);
    kernel<<<grid, block>>>(out, arguments...);
    return fetch(out);
}

int main(int, char **argv)
{
    for (const Scenario *scenario = Scenario::all; scenario; scenario = scenario->next)
        if (!strcmp(scenario->name, argv[1]))
            return !scenario->run();
    return 2;
}

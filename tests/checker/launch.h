// Short ways to launch a kernel and fetch its result.
#pragma once
#include "../scenario.h"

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

// For the programs that run the starters of the tools chapter.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>

template <class T> T *upload(const std::vector<T> &values)
{
    T *copy;
    cudaMalloc(&copy, values.size() * sizeof(T));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyDefault);
    cudaDeviceSynchronize();
    return copy;
}

inline int download(const int *address)
{
    int value = 0;
    cudaMemcpy(&value, address, sizeof value, cudaMemcpyDefault);
    return value;
}

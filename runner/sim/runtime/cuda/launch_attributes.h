// The attributes of cudaLaunchKernelEx and of a graph's kernel nodes.
#pragma once
#include "sim/runtime/cuda/api.h"

typedef struct {
    Dim3 grid, block;
    size_t dynamic_shared;
    void *stream;
    const struct LaunchAttribute *attributes;
    unsigned attribute_count;
} LaunchConfig;

CudaError launch_config_read(const LaunchConfig *config, LaunchShape *shape);

// The program's device code: its kernels and variables, by the host addresses that stand for them.
#pragma once
#include "sim/runtime/cuda/api.h"

PtxModule *module_read(const char *text, size_t length);
KernelHandle *kernel_register(const void *host_function,
                              PtxFunction *function); // NULL: the KernelHandle stands for itself

// Gives the variables their first values back.
void modules_reset(void);

CudaError kernel_find(const void *host_function, KernelHandle **kernel);
CudaError symbol_find(const void *host_variable, Allocation **allocation);

size_t kernel_max_dynamic_shared(KernelHandle *kernel);

// Checks a launch's shape and copies its arguments.
CudaError kernel_work(const void *host_function, const LaunchShape *shape, void **arguments, Work *work);
CudaError kernel_launch(const void *host_function, const LaunchShape *shape, void **arguments);

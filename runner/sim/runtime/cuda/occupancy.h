// How large a kernel's blocks can be, and how many fit on an SM. Registers count where the judge has measured
// them in the optimised build.
#pragma once
#include "sim/runtime/cuda/api.h"

unsigned kernel_registers(const KernelHandle *kernel); // for each thread
unsigned kernel_max_threads(const KernelHandle *kernel);
unsigned occupancy_blocks(const KernelHandle *kernel, unsigned threads, size_t dynamic_shared);

// Fails the current launch if a block's registers do not fit on an SM.
CudaError need_registers(KernelHandle *kernel, unsigned threads);

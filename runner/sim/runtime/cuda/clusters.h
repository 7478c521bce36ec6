// The host's side of thread block clusters: which sizes a kernel may have, and how many clusters fit.
#pragma once
#include "sim/runtime/cuda/api.h"

// Fails the current call unless the kernel and its grid can have the launch's cluster size.
CudaError need_valid_cluster(const KernelWork *work);

// For the attributes of cudaFuncSetAttribute that concern clusters. Any other fails.
CudaError cluster_set_attribute(KernelHandle *kernel, int attribute, int value);

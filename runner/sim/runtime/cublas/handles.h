// What every cuBLAS call shares. As with the runtime API, the types are laid out as in NVIDIA's headers.
#pragma once
#include "sim/runtime/cuda/api.h"

typedef enum {
    BLAS_SUCCESS = 0,
    BLAS_NOT_INITIALIZED = 1,
    BLAS_INVALID_VALUE = 7,
    BLAS_MAPPING_ERROR = 11,
    BLAS_EXECUTION_FAILED = 13,
    BLAS_NOT_SUPPORTED = 15,
} BlasStatus;

typedef struct {
    void *stream;
    int scalars_on_device; // the pointer mode
    int math_mode;         // it only allows less precision, so it changes nothing here
    uintptr_t workspace;
    size_t workspace_bytes; // 0 unless the program has given one
} BlasHandle;

#define BLAS_TRY(step)                                                                                       \
    do {                                                                                                     \
        BlasStatus status_of_step = (step);                                                                  \
        if (status_of_step)                                                                                  \
            return status_of_step;                                                                           \
    } while (0)

// The first statement of each call that takes a handle. `name` is the one in the user's source.
#define BLAS_ENTER(name, handle) BLAS_TRY(blas_enter(name, handle, CALLER, CALLERS_STACK))
BlasStatus blas_enter(const char *name, const BlasHandle *handle, uintptr_t caller, const void *stack_end);

// Fails the current call with an api-error. The reason ends the sentence "X failed with Y: ...".
BlasStatus blas_fail(BlasStatus status, const char *reason, ...) PRINTF_LIKE(2);

#include "sim/runtime/cublas/handles.h"

#include "sim/report/findings.h"
#include "sim/runtime/cuda/copies.h"
#include "sim/runtime/cuda/streams.h"

EXPORT const char *cublasGetStatusName(BlasStatus status)
{
    switch (status) {
    case BLAS_SUCCESS:
        return "CUBLAS_STATUS_SUCCESS";
    case BLAS_NOT_INITIALIZED:
        return "CUBLAS_STATUS_NOT_INITIALIZED";
    case BLAS_INVALID_VALUE:
        return "CUBLAS_STATUS_INVALID_VALUE";
    case BLAS_MAPPING_ERROR:
        return "CUBLAS_STATUS_MAPPING_ERROR";
    case BLAS_EXECUTION_FAILED:
        return "CUBLAS_STATUS_EXECUTION_FAILED";
    }
    return "<unknown>";
}

SAME_AS(cublasGetStatusString, cublasGetStatusName);

BlasStatus blas_fail(BlasStatus status, const char *reason, ...)
{
    Finding *finding = finding_open(KIND_API_ERROR, SEVERITY_ERROR, call_site(), NO_SITE);
    if (!finding)
        return status;
    va_list arguments;
    va_start(arguments, reason);
    finding_set_message(finding, "%s failed with %s: %s.", running->call.name, cublasGetStatusName(status),
                        finding_vtext(finding, reason, arguments));
    va_end(arguments);
    finding_label(finding, call_site(), "fails with %s", cublasGetStatusName(status));
    return status;
}

BlasStatus blas_enter(const char *name, const BlasHandle *handle, uintptr_t caller, const void *stack_end)
{
    if (call_enter(name, caller, stack_end))
        return BLAS_EXECUTION_FAILED;
    return handle_is_live(HANDLE_BLAS, handle)
               ? BLAS_SUCCESS
               : blas_fail(BLAS_NOT_INITIALIZED, "the handle was never created, or has been destroyed");
}

static BlasStatus need_result(const void *result)
{
    return result ? BLAS_SUCCESS : blas_fail(BLAS_INVALID_VALUE, "it was given a null pointer");
}

EXPORT BlasStatus cublasCreate_v2(BlasHandle **handle)
{
    if (call_enter("cublasCreate", CALLER, CALLERS_STACK))
        return BLAS_NOT_INITIALIZED;
    BLAS_TRY(need_result((void *)handle));
    *handle = handle_new(HANDLE_BLAS, sizeof **handle);
    return BLAS_SUCCESS;
}

// The cuBLAS manual says that this waits for the device.
EXPORT BlasStatus cublasDestroy_v2(BlasHandle *handle)
{
    BLAS_ENTER("cublasDestroy", handle);
    handle_destroy(HANDLE_BLAS, handle);
    return host_wait_for_device() ? BLAS_EXECUTION_FAILED : BLAS_SUCCESS;
}

#define SETTING(Name, suffix, Type, member)                                                                  \
    EXPORT BlasStatus cublasSet##Name##suffix(BlasHandle *handle, __typeof__(Type) value)                    \
    {                                                                                                        \
        BLAS_ENTER("cublasSet" #Name, handle);                                                               \
        handle->member = value;                                                                              \
        return BLAS_SUCCESS;                                                                                 \
    }                                                                                                        \
    EXPORT BlasStatus cublasGet##Name##suffix(const BlasHandle *handle, __typeof__(Type) *value)             \
    {                                                                                                        \
        BLAS_ENTER("cublasGet" #Name, handle);                                                               \
        BLAS_TRY(need_result((void *)value));                                                                \
        *value = handle->member;                                                                             \
        return BLAS_SUCCESS;                                                                                 \
    }

SETTING(Stream, _v2, void *, stream)
SETTING(PointerMode, _v2, int, scalars_on_device)
SETTING(MathMode, , int, math_mode)

// A matrix is stored column after column, and a vector is a matrix with one row.
static BlasStatus copy_matrix(int rows, int columns, int size, const void *from, int from_step, void *to,
                              int to_step, CopyDirection direction)
{
    if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0)
        return blas_fail(BLAS_INVALID_VALUE,
                         "a size is negative, or an element size or a step is not positive");
    CopyExtent extent = {(size_t)rows * (size_t)size, (size_t)columns, 1};
    if (from_step == rows && to_step == rows)
        extent = (CopyExtent){extent.width * extent.height, 1, 1};
    size_t from_pitch = extent.height == 1 ? extent.width : (size_t)from_step * (size_t)size;
    size_t to_pitch = extent.height == 1 ? extent.width : (size_t)to_step * (size_t)size;
    Work work;
    bool fails = copy_work(place_at(to, to_pitch), place_at(from, from_pitch), extent, direction, &work) ||
                 transfer_submit(&work, direction, NULL, false);
    return fails ? BLAS_MAPPING_ERROR : BLAS_SUCCESS;
}

#define COPY_CALLS(verb, direction)                                                                          \
    EXPORT BlasStatus cublas##verb##Matrix(int rows, int columns, int size, const void *from, int from_step, \
                                           void *to, int to_step)                                            \
    {                                                                                                        \
        return call_enter(__func__, CALLER, CALLERS_STACK)                                                   \
                   ? BLAS_MAPPING_ERROR                                                                      \
                   : copy_matrix(rows, columns, size, from, from_step, to, to_step, direction);              \
    }                                                                                                        \
    EXPORT BlasStatus cublas##verb##Vector(int count, int size, const void *from, int from_step, void *to,   \
                                           int to_step)                                                      \
    {                                                                                                        \
        return call_enter(__func__, CALLER, CALLERS_STACK)                                                   \
                   ? BLAS_MAPPING_ERROR                                                                      \
                   : copy_matrix(1, count, size, from, from_step, to, to_step, direction);                   \
    }

COPY_CALLS(Set, HOST_TO_DEVICE)
COPY_CALLS(Get, DEVICE_TO_HOST)

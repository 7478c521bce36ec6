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
    case BLAS_NOT_SUPPORTED:
        return "CUBLAS_STATUS_NOT_SUPPORTED";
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

// The manual says that this also gives the handle its default workspace back.
EXPORT BlasStatus cublasSetStream_v2(BlasHandle *handle, void *stream)
{
    BLAS_ENTER("cublasSetStream", handle);
    handle->stream = stream;
    handle->workspace_bytes = 0;
    return BLAS_SUCCESS;
}

EXPORT BlasStatus cublasGetStream_v2(const BlasHandle *handle, void **stream)
{
    BLAS_ENTER("cublasGetStream", handle);
    BLAS_TRY(need_result((void *)stream));
    *stream = handle->stream;
    return BLAS_SUCCESS;
}

#define SETTING(Name, suffix, member, is_valid)                                                              \
    EXPORT BlasStatus cublasSet##Name##suffix(BlasHandle *handle, int value)                                 \
    {                                                                                                        \
        BLAS_ENTER("cublasSet" #Name, handle);                                                               \
        if (!(is_valid))                                                                                     \
            return blas_fail(BLAS_INVALID_VALUE, "that is not one of the modes");                            \
        handle->member = value;                                                                              \
        return BLAS_SUCCESS;                                                                                 \
    }                                                                                                        \
    EXPORT BlasStatus cublasGet##Name##suffix(const BlasHandle *handle, int *value)                          \
    {                                                                                                        \
        BLAS_ENTER("cublasGet" #Name, handle);                                                               \
        BLAS_TRY(need_result(value));                                                                        \
        *value = handle->member;                                                                             \
        return BLAS_SUCCESS;                                                                                 \
    }

SETTING(PointerMode, _v2, scalars_on_device, value == 0 || value == 1)
SETTING(MathMode, , math_mode, value >= 0)

EXPORT BlasStatus cublasGetVersion_v2(const BlasHandle *handle, int *version)
{
    (void)handle; // it may be null
    call_begin("cublasGetVersion", CALLER);
    BLAS_TRY(need_result(version));
    *version = toolkit_version * 10;
    return BLAS_SUCCESS;
}

EXPORT BlasStatus cublasSetWorkspace_v2(BlasHandle *handle, void *workspace, size_t size)
{
    enum { ALIGNMENT = 256 };
    BLAS_ENTER("cublasSetWorkspace", handle);
    if ((uintptr_t)workspace % ALIGNMENT)
        return blas_fail(BLAS_INVALID_VALUE, "the workspace is not aligned to 256 bytes");
    handle->workspace = (uintptr_t)workspace;
    handle->workspace_bytes = workspace ? size : 0;
    return BLAS_SUCCESS;
}

// A matrix is stored column after column, and a vector is a matrix with one row.
static BlasStatus copy_matrix(int rows, int columns, int size, const void *from, int from_step, void *to,
                              int to_step, CopyDirection direction, void *stream, bool is_async)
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
                 transfer_submit(&work, direction, stream, is_async);
    return fails ? BLAS_MAPPING_ERROR : BLAS_SUCCESS;
}

#define COPY_CALL(name, rows, columns, direction, stream, is_async, ...)                                     \
    EXPORT BlasStatus name(__VA_ARGS__)                                                                      \
    {                                                                                                        \
        return call_enter(__func__, CALLER, CALLERS_STACK)                                                   \
                   ? BLAS_MAPPING_ERROR                                                                      \
                   : copy_matrix(rows, columns, size, from, from_step, to, to_step, direction, stream,       \
                                 is_async);                                                                  \
    }
#define COPY_PARAMETERS int size, const void *from, int from_step, void *to, int to_step

#define COPY_CALLS(verb, direction)                                                                          \
    COPY_CALL(cublas##verb##Matrix, m, n, direction, NULL, false, int m, int n, COPY_PARAMETERS)             \
    COPY_CALL(cublas##verb##MatrixAsync, m, n, direction, stream, true, int m, int n, COPY_PARAMETERS,       \
              void *stream)                                                                                  \
    COPY_CALL(cublas##verb##Vector, 1, n, direction, NULL, false, int n, COPY_PARAMETERS)                    \
    COPY_CALL(cublas##verb##VectorAsync, 1, n, direction, stream, true, int n, COPY_PARAMETERS, void *stream)

COPY_CALLS(Set, HOST_TO_DEVICE)
COPY_CALLS(Get, DEVICE_TO_HOST)

// The cuBLAS routines: each checks its arguments, and queues a product in the handle's stream.
#include "sim/report/findings.h"
#include "sim/report/undefined_use.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/cublas/handles.h"
#include "sim/runtime/cublas/product.h"
#include "sim/runtime/cuda/copies.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/memory_calls.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/host/access.h"

enum { NOT_TRANSPOSED, TRANSPOSED, CONJUGATED };

static BlasMatrix constant(double value)
{
    return (BlasMatrix){.rows = 1, .columns = 1, .constant = value};
}

static BlasMatrix transposed(BlasMatrix matrix)
{
    BlasMatrix result = matrix;
    result.rows = matrix.columns, result.columns = matrix.rows;
    result.row_step = matrix.column_step, result.column_step = matrix.row_step;
    return result;
}

// With a negative increment, the first element lies last.
static BlasMatrix column_at(const void *start, BlasType type, int count, int increment)
{
    int64_t first = increment < 0 ? (int64_t)(1 - count) * increment : 0;
    return (BlasMatrix){(uintptr_t)start + (size_t)first * blas_type_size(type), type, count, 1,
                        .row_step = increment};
}

// cuBLAS does not look at pointers, so a bad one makes its kernel fault. The run ends here instead.
static void locate(BlasMatrix *matrix, int64_t batches, const char *verb)
{
    int64_t size = (int64_t)blas_type_size(matrix->type), low = 0, high = size;
    const int64_t reaches[] = {(matrix->rows - 1) * matrix->row_step,
                               (matrix->columns - 1) * matrix->column_step,
                               (batches - 1) * matrix->batch_step};
    if (!matrix->rows || !matrix->columns)
        return;
    for (size_t i = 0; i < COUNT_OF(reaches); i++)
        *(reaches[i] < 0 ? &low : &high) += reaches[i] * size;
    uintptr_t first = matrix->address + (uintptr_t)low;
    Allocation *allocation = matrix->allocation = memory_nearest(first);
    size_t offset = allocation ? first - allocation->address : 0, span = (size_t)(high - low);
    if (allocation && !allocation->freed && offset <= allocation->size && span <= allocation->size - offset) {
        allocation_note_name(allocation, call_site());
        return;
    }
    Finding *finding =
        allocation ? NULL : finding_open(KIND_OUT_OF_BOUNDS, SEVERITY_ERROR, call_site(), NO_SITE);
    if (finding) {
        finding_set_message(finding,
                            "%s %s through a pointer that is null, or is to pageable host memory, which the "
                            "GPU cannot reach.",
                            running->call.name, verb);
        finding_label(finding, call_site(), "%s it here", verb);
    } else if (allocation && allocation->freed) {
        report_call_on_freed(allocation, verb);
    } else if (allocation) {
        report_range_out_of_bounds(allocation, (int64_t)offset, span, verb);
    }
    findings_at(findings_count() - 1)->hazard = true;
    report_and_stop();
}

// A scalar on the host is read during the call; one on the device, in the stream's order.
static BlasStatus take_scalar(const BlasHandle *handle, const void *pointer, BlasType type,
                              BlasMatrix *scalar)
{
    if (!pointer)
        return blas_fail(BLAS_INVALID_VALUE, "alpha or beta is a null pointer");
    if (handle->scalars_on_device) {
        *scalar = column_at(pointer, type, 1, 1);
        locate(scalar, 1, "reads");
    } else {
        host_access((uintptr_t)pointer, blas_type_size(type), HOST_READ, running->call.caller);
        *scalar = constant(blas_load(pointer, type));
    }
    return BLAS_SUCCESS;
}

// Takes the product, whose operands have been located. `queued` is as for stream_submit.
static BlasStatus submit(const BlasHandle *handle, BlasProduct *product, Task **queued)
{
    Stream *stream = NULL;
    product->workspace =
        (BlasMatrix){handle->workspace, BLAS_I8, (int64_t)handle->workspace_bytes, 1, .row_step = 1};
    locate(&product->workspace, 1, "writes");
    Work work = work_of_call(WORK_ROUTINE);
    work.routine = (RoutineWork){
        product_run, product, {product->a.allocation, product->b.allocation, product->c.allocation}};
    return stream_find(handle->stream, &stream) || stream_submit(stream, &work, queued)
               ? BLAS_EXECUTION_FAILED
               : BLAS_SUCCESS;
}

static BlasProduct *kept(BlasProduct product)
{
    BlasProduct *copy = sim_zeroed(sizeof *copy);
    *copy = product;
    return copy;
}

// Without `has_b`, B is a constant.
static BlasStatus queue(const BlasHandle *handle, BlasProduct product, bool has_b)
{
    if (product.c.rows <= 0 || product.c.columns <= 0 || product.batches <= 0)
        return BLAS_SUCCESS;
    bool reads_factors = product.alpha.allocation || product.alpha.constant != 0;
    if (reads_factors)
        locate(&product.a, product.batches, "reads");
    if (reads_factors && has_b)
        locate(&product.b, product.batches, "reads");
    locate(&product.c, product.batches, "writes");
    return submit(handle, kept(product), NULL);
}

// An operand as gemm is given it.
typedef struct {
    const void *start;
    BlasType type;
    int operation, leading_dimension;
    long long batch_step;
} GemmOperand;

// `rows` and `columns` are those of the operand after its operation.
static BlasStatus take_matrix(GemmOperand given, int rows, int columns, const char *name, BlasMatrix *matrix)
{
    if (!blas_type_size(given.type))
        stop_unsupported(call_site(), "this data type in cuBLAS");
    if ((unsigned)given.operation > CONJUGATED)
        return blas_fail(BLAS_INVALID_VALUE, "%d is not an operation", given.operation);
    int stored_rows = given.operation ? columns : rows, stored_columns = given.operation ? rows : columns;
    if (rows < 0 || columns < 0)
        return blas_fail(BLAS_INVALID_VALUE, "a size is negative");
    if (given.leading_dimension < 1 || given.leading_dimension < stored_rows)
        return blas_fail(BLAS_INVALID_VALUE,
                         "the leading dimension of %s is %d, but its columns have %d elements", name,
                         given.leading_dimension, stored_rows);
    *matrix = (BlasMatrix){(uintptr_t)given.start,
                           given.type,
                           stored_rows,
                           stored_columns,
                           .row_step = 1,
                           .column_step = given.leading_dimension,
                           .batch_step = given.batch_step};
    if (given.operation)
        *matrix = transposed(*matrix);
    return BLAS_SUCCESS;
}

// As in the manual's table for cublasGemmEx.
static bool types_go_together(BlasType a, BlasType b, BlasType c, BlasType scalar)
{
    if (a != b)
        return false;
    if (scalar == BLAS_F32)
        return a != BLAS_F64 && a != BLAS_I32 && (c == BLAS_F32 || (c == a && a != BLAS_I8));
    return c == scalar && a == (scalar == BLAS_I32 ? BLAS_I8 : scalar);
}

static BlasStatus gemm(const BlasHandle *handle, int m, int n, int k, GemmOperand a, GemmOperand b,
                       GemmOperand c, const void *alpha, const void *beta, BlasType scalar_type, int batches)
{
    BlasProduct product = {.batches = batches};
    if (batches < 0)
        return blas_fail(BLAS_INVALID_VALUE, "the number of batches is negative");
    BLAS_TRY(take_matrix(a, m, k, "A", &product.a));
    BLAS_TRY(take_matrix(b, k, n, "B", &product.b));
    BLAS_TRY(take_matrix(c, m, n, "C", &product.c));
    if (!types_go_together(a.type, b.type, c.type, scalar_type))
        return blas_fail(BLAS_NOT_SUPPORTED,
                         "cuBLAS has no product for these data types and this compute type");
    BLAS_TRY(take_scalar(handle, alpha, scalar_type, &product.alpha));
    BLAS_TRY(take_scalar(handle, beta, scalar_type, &product.beta));
    return queue(handle, product, true);
}

// From cublasComputeType_t: 16F and its pedantic form come first, then 32F, 64F, 32I, and the faster 32F
// ones.
static BlasType scalar_type_of(int compute_type)
{
    enum { COMPUTE_16F = 64, COMPUTE_64F = 70, COMPUTE_32I = 72, COMPUTE_64F_EMULATED = 79 };
    int plain = compute_type & ~1;
    if (plain == COMPUTE_64F || compute_type == COMPUTE_64F_EMULATED)
        return BLAS_F64;
    return plain == COMPUTE_16F ? BLAS_F16 : plain == COMPUTE_32I ? BLAS_I32 : BLAS_F32;
}

// The last parameter of the two Ex calls only chooses among kernels.
EXPORT BlasStatus cublasGemmEx(const BlasHandle *handle, int a_operation, int b_operation, int m, int n,
                               int k, const void *alpha, const void *a, BlasType a_type, int lda,
                               const void *b, BlasType b_type, int ldb, const void *beta, void *c,
                               BlasType c_type, int ldc, int compute_type)
{
    BLAS_ENTER(__func__, handle);
    return gemm(handle, m, n, k, (GemmOperand){a, a_type, a_operation, lda, 0},
                (GemmOperand){b, b_type, b_operation, ldb, 0},
                (GemmOperand){c, c_type, NOT_TRANSPOSED, ldc, 0}, alpha, beta, scalar_type_of(compute_type),
                1);
}

EXPORT BlasStatus cublasGemmStridedBatchedEx(const BlasHandle *handle, int a_operation, int b_operation,
                                             int m, int n, int k, const void *alpha, const void *a,
                                             BlasType a_type, int lda, long long a_step, const void *b,
                                             BlasType b_type, int ldb, long long b_step, const void *beta,
                                             void *c, BlasType c_type, int ldc, long long c_step, int batches,
                                             int compute_type)
{
    BLAS_ENTER(__func__, handle);
    return gemm(handle, m, n, k, (GemmOperand){a, a_type, a_operation, lda, a_step},
                (GemmOperand){b, b_type, b_operation, ldb, b_step},
                (GemmOperand){c, c_type, NOT_TRANSPOSED, ldc, c_step}, alpha, beta,
                scalar_type_of(compute_type), batches);
}

EXPORT BlasStatus cublasSgemmEx(const BlasHandle *handle, int a_operation, int b_operation, int m, int n,
                                int k, const void *alpha, const void *a, BlasType a_type, int lda,
                                const void *b, BlasType b_type, int ldb, const void *beta, void *c,
                                BlasType c_type, int ldc)
{
    BLAS_ENTER(__func__, handle);
    return gemm(handle, m, n, k, (GemmOperand){a, a_type, a_operation, lda, 0},
                (GemmOperand){b, b_type, b_operation, ldb, 0},
                (GemmOperand){c, c_type, NOT_TRANSPOSED, ldc, 0}, alpha, beta, BLAS_F32, 1);
}

#define GEMM_CALLS(letter, suffix, type)                                                                     \
    EXPORT BlasStatus cublas##letter##gemm##suffix(                                                          \
        const BlasHandle *handle, int a_operation, int b_operation, int m, int n, int k, const void *alpha,  \
        const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc)                  \
    {                                                                                                        \
        BLAS_ENTER("cublas" #letter "gemm", handle);                                                         \
        return gemm(handle, m, n, k, (GemmOperand){a, type, a_operation, lda, 0},                            \
                    (GemmOperand){b, type, b_operation, ldb, 0},                                             \
                    (GemmOperand){c, type, NOT_TRANSPOSED, ldc, 0}, alpha, beta, type, 1);                   \
    }                                                                                                        \
    EXPORT BlasStatus cublas##letter##gemmStridedBatched(                                                    \
        const BlasHandle *handle, int a_operation, int b_operation, int m, int n, int k, const void *alpha,  \
        const void *a, int lda, long long a_step, const void *b, int ldb, long long b_step,                  \
        const void *beta, void *c, int ldc, long long c_step, int batches)                                   \
    {                                                                                                        \
        BLAS_ENTER(__func__, handle);                                                                        \
        return gemm(handle, m, n, k, (GemmOperand){a, type, a_operation, lda, a_step},                       \
                    (GemmOperand){b, type, b_operation, ldb, b_step},                                        \
                    (GemmOperand){c, type, NOT_TRANSPOSED, ldc, c_step}, alpha, beta, type, batches);        \
    }

GEMM_CALLS(S, _v2, BLAS_F32)
GEMM_CALLS(D, _v2, BLAS_F64)
GEMM_CALLS(H, , BLAS_F16)

static BlasStatus gemv(const BlasHandle *handle, int m, int n, GemmOperand a, const void *x, int x_step,
                       void *y, int y_step, const void *alpha, const void *beta)
{
    int rows = a.operation ? n : m, columns = a.operation ? m : n;
    BlasProduct product = {.b = column_at(x, a.type, columns, x_step),
                           .c = column_at(y, a.type, rows, y_step),
                           .batches = columns > 0};
    if (!y_step)
        return blas_fail(BLAS_INVALID_VALUE, "the increment of y is 0");
    BLAS_TRY(take_matrix(a, rows, columns, "A", &product.a));
    BLAS_TRY(take_scalar(handle, alpha, a.type, &product.alpha));
    BLAS_TRY(take_scalar(handle, beta, a.type, &product.beta));
    return queue(handle, product, true);
}

// y = alpha x + beta y
static BlasStatus scale_and_add(const BlasHandle *handle, const void *alpha, BlasMatrix x, double beta,
                                BlasMatrix y)
{
    BlasProduct product = {.a = x, .b = constant(1), .c = y, .beta = constant(beta), .batches = 1};
    BLAS_TRY(take_scalar(handle, alpha, x.type, &product.alpha));
    return queue(handle, product, false);
}

static BlasStatus copy(const BlasHandle *handle, BlasMatrix x, BlasMatrix y)
{
    return queue(handle, (BlasProduct){x, constant(1), y, constant(1), constant(0), .batches = 1}, false);
}

// A result that goes to the host makes the call wait for it.
static BlasStatus dot(const BlasHandle *handle, BlasMatrix x, BlasMatrix y, void *result)
{
    x.rows = y.rows = x.rows > 0 ? x.rows : 0;
    BlasProduct given = {transposed(x), y,           column_at(result, x.type, 1, 1),
                         constant(1),   constant(0), .batches = 1};
    if (handle->scalars_on_device)
        return queue(handle, given, true);
    Stream *stream = NULL;
    Task *task = NULL;
    if (stream_find(handle->stream, &stream) || capture_forbid_wait(stream))
        return BLAS_EXECUTION_FAILED;
    BlasProduct *product = kept(given);
    locate(&product->a, 1, "reads");
    locate(&product->b, 1, "reads");
    BLAS_TRY(submit(handle, product, &task));
    if (host_wait_for_task(task))
        return BLAS_EXECUTION_FAILED;
    if (product->undefined_result)
        undefined_report_use(product->undefined_result, call_site(), "the host gets a dot product of it",
                             NULL, 0);
    host_access((uintptr_t)result, blas_type_size(x.type), HOST_WRITE, running->call.caller);
    blas_store(result, x.type, product->c.constant);
    return BLAS_SUCCESS;
}

#define VECTOR_CALLS(letter, type)                                                                           \
    EXPORT BlasStatus cublas##letter##gemv_v2(const BlasHandle *handle, int operation, int m, int n,         \
                                              const void *alpha, const void *a, int lda, const void *x,      \
                                              int x_step, const void *beta, void *y, int y_step)             \
    {                                                                                                        \
        BLAS_ENTER("cublas" #letter "gemv", handle);                                                         \
        return gemv(handle, m, n, (GemmOperand){a, type, operation, lda, 0}, x, x_step, y, y_step, alpha,    \
                    beta);                                                                                   \
    }                                                                                                        \
    EXPORT BlasStatus cublas##letter##axpy_v2(const BlasHandle *handle, int n, const void *alpha,            \
                                              const void *x, int x_step, void *y, int y_step)                \
    {                                                                                                        \
        BLAS_ENTER("cublas" #letter "axpy", handle);                                                         \
        return scale_and_add(handle, alpha, column_at(x, type, n, x_step), 1,                                \
                             column_at(y, type, n, y_step));                                                 \
    }                                                                                                        \
    EXPORT BlasStatus cublas##letter##scal_v2(const BlasHandle *handle, int n, const void *alpha, void *x,   \
                                              int x_step)                                                    \
    {                                                                                                        \
        BLAS_ENTER("cublas" #letter "scal", handle);                                                         \
        BlasMatrix vector = column_at(x, type, x_step > 0 ? n : 0, x_step);                                  \
        return scale_and_add(handle, alpha, vector, 0, vector);                                              \
    }                                                                                                        \
    EXPORT BlasStatus cublas##letter##copy_v2(const BlasHandle *handle, int n, const void *x, int x_step,    \
                                              void *y, int y_step)                                           \
    {                                                                                                        \
        BLAS_ENTER("cublas" #letter "copy", handle);                                                         \
        return copy(handle, column_at(x, type, n, x_step), column_at(y, type, n, y_step));                   \
    }                                                                                                        \
    EXPORT BlasStatus cublas##letter##dot_v2(const BlasHandle *handle, int n, const void *x, int x_step,     \
                                             const void *y, int y_step, void *result)                        \
    {                                                                                                        \
        BLAS_ENTER("cublas" #letter "dot", handle);                                                          \
        return dot(handle, column_at(x, type, n, x_step), column_at(y, type, n, y_step), result);            \
    }

VECTOR_CALLS(S, BLAS_F32)
VECTOR_CALLS(D, BLAS_F64)

#include "sim/runtime/cublas/product.h"

#include "sim/alu/alu_real.h"
#include "sim/report/undefined_use.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/overlap.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/transfers.h"

#include <stdlib.h>
#include <string.h>

enum { MULTIPLICATIONS_PER_NS = 64 };

size_t blas_type_size(BlasType type)
{
    static const uint8_t sizes[] = {
        [BLAS_F32] = 4, [BLAS_F64] = 8, [BLAS_F16] = 2, [BLAS_I8] = 1, [BLAS_I32] = 4, [BLAS_BF16] = 2};
    return (unsigned)type < COUNT_OF(sizes) ? sizes[type] : 0;
}

typedef union {
    float f32;
    double f64;
    int8_t i8;
    int32_t i32;
    uint64_t bits;
} BlasValue;

static ValueType short_float(BlasType type)
{
    return type == BLAS_F16 ? TYPE_F16 : TYPE_BF16;
}

double blas_load(const void *bytes, BlasType type)
{
    BlasValue value = {.bits = 0};
    memcpy(&value, bytes, blas_type_size(type));
    if (type == BLAS_F16 || type == BLAS_BF16)
        value.bits = real_to_float(real_from_float(value.bits, short_float(type)), TYPE_F64,
                                   ROUND_NEAREST_EVEN, false);
    return type == BLAS_F32   ? value.f32
           : type == BLAS_I8  ? value.i8
           : type == BLAS_I32 ? value.i32
                              : value.f64;
}

void blas_store(void *bytes, BlasType type, double number)
{
    BlasValue value = {.f64 = number};
    if (type == BLAS_F16 || type == BLAS_BF16)
        value.bits = real_to_float(real_from_float(value.bits, TYPE_F64), short_float(type),
                                   ROUND_NEAREST_EVEN, false);
    else if (type == BLAS_F32)
        value.f32 = (float)number;
    else if (type != BLAS_F64)
        value.bits = (uint64_t)(int64_t)number;
    memcpy(bytes, &value, blas_type_size(type));
}

static size_t offset_of(const BlasMatrix *matrix, int64_t batch, int64_t row, int64_t column)
{
    int64_t index = batch * matrix->batch_step + row * matrix->row_step + column * matrix->column_step;
    return matrix->address - matrix->allocation->address + (size_t)index * blas_type_size(matrix->type);
}

// Tells the checker of each stretch of neighbouring elements. The padding between them is not touched.
static void touch(const Task *task, const BlasMatrix *matrix, int64_t batch, bool writes)
{
    Allocation *allocation = matrix->allocation;
    int64_t height = matrix->row_step == 1 ? matrix->rows : 1;
    int64_t width = matrix->row_step != 1 && matrix->column_step == 1 ? matrix->columns : 1;
    size_t size = (size_t)(height * width) * blas_type_size(matrix->type);
    for (int64_t column = 0; allocation && column < matrix->columns; column += width)
        for (int64_t row = 0; row < matrix->rows; row += height) {
            size_t offset = offset_of(matrix, batch, row, column);
            agent_access(task->stream->agent, allocation, offset, size, writes, task->work.site);
            if (!writes)
                allocation_notice_unseen_writes(allocation, offset, size);
        }
    if (allocation && batch == 0) {
        allocation_note_user(allocation, (Task *)task);
        overlap_note_use(task, allocation, writes);
    }
}

// A matrix of the batch, column after column. An undefined element spoils all that is computed from it.
typedef struct {
    double *values;
    Origin *undefined; // for each element: where its undefined bits came from, or NO_SITE
} DenseMatrix;

static Origin origin_if_undefined(const Task *task, const Allocation *allocation, size_t offset, size_t size)
{
    static const uint64_t all_defined = UINT64_MAX;
    if (memcmp(allocation->defined + offset, &all_defined, size) == 0)
        return NO_SITE;
    Origin origin = *allocation_origin(allocation, offset);
    if (origin != NO_SITE && origin != ORIGIN_KERNEL)
        return origin;
    undefined_note_unwritten(task->work.site, allocation, offset, size);
    return task->work.site;
}

// An operand that is not needed is not read, and counts as zero.
static DenseMatrix read_matrix(const Task *task, const BlasMatrix *matrix, int64_t batch, bool is_needed)
{
    size_t count = (size_t)(matrix->rows * matrix->columns);
    DenseMatrix dense = {sim_zeroed(count * sizeof(double)), sim_zeroed(count * sizeof(Origin))};
    if (is_needed)
        touch(task, matrix, batch, false);
    for (size_t i = 0; is_needed && i < count; i++) {
        if (!matrix->allocation) {
            dense.values[i] = matrix->constant;
            continue;
        }
        size_t offset = offset_of(matrix, batch, (int64_t)i % matrix->rows, (int64_t)i / matrix->rows);
        dense.values[i] = blas_load(matrix->allocation->bytes + offset, matrix->type);
        dense.undefined[i] =
            origin_if_undefined(task, matrix->allocation, offset, blas_type_size(matrix->type));
    }
    return dense;
}

static void free_matrix(DenseMatrix matrix)
{
    free(matrix.values);
    free(matrix.undefined);
}

static void write_element(BlasProduct *product, size_t offset, double value, Origin undefined)
{
    Allocation *allocation = product->c.allocation;
    size_t size = blas_type_size(product->c.type);
    blas_store(allocation->bytes + offset, product->c.type, value);
    memset(allocation->defined + offset, undefined ? 0 : UINT8_MAX, size);
    for (size_t at = offset; at < offset + size; at += 4)
        if (undefined || !memory_word_is_undefined(allocation, at))
            *allocation_origin(allocation, at) = undefined ? undefined : ORIGIN_KERNEL;
}

static void write_result(const Task *task, BlasProduct *product, int64_t batch, DenseMatrix result)
{
    BlasMatrix *c = &product->c;
    if (!c->allocation) {
        c->constant = result.values[0];
        product->undefined_result = result.undefined[0];
        return;
    }
    touch(task, c, batch, true);
    for (int64_t i = 0; i < c->rows * c->columns; i++)
        write_element(product, offset_of(c, batch, i % c->rows, i / c->rows), result.values[i],
                      result.undefined[i]);
}

static void WIDE_VECTORS add_scaled(double *restrict sum, const double *restrict column, double factor,
                                    int64_t rows)
{
    for (int64_t row = 0; row < rows; row++)
        sum[row] += column[row] * factor;
}

static Origin first_undefined(const Origin *origins, int64_t count, int64_t step)
{
    for (int64_t i = 0; i < count; i++)
        if (origins[i * step])
            return origins[i * step];
    return NO_SITE;
}

static void spread_undefined(DenseMatrix c, DenseMatrix a, DenseMatrix b, Origin of_scalars,
                             const BlasProduct *product)
{
    int64_t m = product->c.rows, n = product->c.columns, k = product->a.columns;
    for (int64_t row = 0; row < m; row++) {
        Origin origin = of_scalars ? of_scalars : first_undefined(a.undefined + row, k, m);
        for (int64_t column = 0; origin && column < n; column++)
            c.undefined[column * m + row] = origin;
    }
    for (int64_t column = 0; column < n; column++) {
        Origin origin = first_undefined(b.undefined + column * k, k, 1);
        for (int64_t row = 0; origin && row < m; row++)
            c.undefined[column * m + row] = origin;
    }
}

// Sums are kept in double, so results are at least as exact as a GPU's.
static void multiply(const Task *task, BlasProduct *product, int64_t batch, DenseMatrix alpha,
                     DenseMatrix beta)
{
    int64_t m = product->c.rows, n = product->c.columns, k = product->a.columns;
    DenseMatrix a = read_matrix(task, &product->a, batch, *alpha.values != 0);
    DenseMatrix b = read_matrix(task, &product->b, batch, *alpha.values != 0);
    DenseMatrix c = read_matrix(task, &product->c, batch, *beta.values != 0);
    for (int64_t i = 0; i < m * n; i++)
        c.values[i] *= *beta.values;
    for (int64_t column = 0; column < n; column++)
        for (int64_t i = 0; i < k; i++)
            add_scaled(c.values + column * m, a.values + i * m, *alpha.values * b.values[column * k + i], m);
    spread_undefined(c, a, b, *alpha.undefined ? *alpha.undefined : *beta.undefined, product);
    write_result(task, product, batch, c);
    time_pass((uint64_t)(m * n * k) / MULTIPLICATIONS_PER_NS);
    free_matrix(a);
    free_matrix(b);
    free_matrix(c);
}

void product_run(const Task *task)
{
    BlasProduct *product = task->work.routine.arguments;
    const BlasMatrix *operands[] = {&product->a,    &product->b, &product->alpha,
                                    &product->beta, &product->c, &product->workspace};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (!operand_is_still_there(
                task, operands[i]->allocation,
                operands[i] == &product->c || operands[i] == &product->workspace ? "writes" : "reads"))
            return;
    touch(task, &product->workspace, 0, true);
    DenseMatrix alpha = read_matrix(task, &product->alpha, 0, true),
                beta = read_matrix(task, &product->beta, 0, true);
    for (int64_t batch = 0; batch < product->batches; batch++)
        multiply(task, product, batch, alpha, beta);
    free_matrix(alpha);
    free_matrix(beta);
}

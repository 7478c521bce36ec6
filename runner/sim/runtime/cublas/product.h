// Every cuBLAS routine that we have is a case of one product: C = alpha A B + beta C, for each of a batch.
#pragma once
#include "sim/runtime/tasks.h"

// The real types of cudaDataType.
typedef enum {
    BLAS_F32 = 0,
    BLAS_F64 = 1,
    BLAS_F16 = 2,
    BLAS_I8 = 3,
    BLAS_I32 = 10,
    BLAS_BF16 = 14
} BlasType;

size_t blas_type_size(BlasType type); // 0 for any other type
double blas_load(const void *bytes, BlasType type);
void blas_store(void *bytes, BlasType type, double value);

typedef struct {
    uintptr_t address; // of element (0, 0) of the first matrix
    BlasType type;
    int64_t rows, columns;
    int64_t row_step, column_step, batch_step; // in elements; any may be negative
    Allocation *allocation;                    // NULL if the operand is `constant`
    double constant;                           // every element's value; or, of C, the result
} BlasMatrix;

typedef struct {
    BlasMatrix a, b, c, alpha, beta;
    int64_t batches;
    BlasMatrix workspace;    // the program's own, if it gave one: the routine may write all of it
    Origin undefined_result; // if C is a constant: where its undefined bits came from, or NO_SITE
} BlasProduct;

// The work's arguments are a BlasProduct.
void product_run(const Task *task);

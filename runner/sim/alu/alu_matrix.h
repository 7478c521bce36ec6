// The tensor cores' arithmetic, bit for bit as an H100 does it (docs/tensor-cores.md).
#pragma once
#include "sim/base/matrix.h"

// Turns `sums` from C into D. Each matrix is given line by line (matrix_size), an element to an item.
void alu_multiply_matrices(const MatrixForm *form, const uint64_t *a, const uint64_t *b, uint64_t *sums);

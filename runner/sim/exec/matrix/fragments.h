// Matrices, and how they are spread over a warp's registers.
#pragma once
#include "sim/base/matrix.h"
#include "sim/exec/registers.h"

enum { MAX_MATRIX_ELEMENTS = MAX_MATRIX_COLUMNS * MAX_MATRIX_DEPTH, MAX_LANE_ELEMENTS = 128 };

// Line by line (matrix_size).
typedef struct {
    uint64_t bits[MAX_MATRIX_ELEMENTS];
    bool has_undefined;
    Origin origins[MAX_MATRIX_ELEMENTS]; // valid if it has; NO_SITE for a defined element
} Matrix;

typedef struct {
    Matrix a, b, sums;
} MatrixProduct;

// Element e of a lane's fragment is element lanes[lane] + elements[e] of the matrix.
typedef struct {
    uint16_t lanes[WARP_SIZE], elements[MAX_LANE_ELEMENTS];
    unsigned element_bits, per_register;
    unsigned registers; // any further ones are copies of these
} FragmentLayout;

FragmentLayout fragment_layout(const MatrixForm *form, MatrixRole role);

// A matrix has `count` elements.
void matrix_clear(Matrix *matrix, size_t count);
void matrix_set_undefined(Matrix *matrix, size_t count, size_t index, Origin origin);

static inline const uint64_t *step_operand(const Step *step, Operand operand)
{
    const Row *registers = step->warp->registers + step->frame->register_base;
    return operand_row(operand, registers, step->frame->function->constants)->lane;
}

// The step's source fragment of that role.
const Operand *fragment_sources(const Step *step, MatrixRole role);
void fragment_read(const Step *step, MatrixRole role, Matrix *matrix);

// Writes the step's results.
void fragment_write(const Step *step, MatrixRole role, const Matrix *matrix);

// Storage for the operands of the one instruction that is running.
MatrixProduct *matrix_product(void);

// Turns C into D. An element is undefined if anything that it depends on is.
void matrix_multiply(const MatrixForm *form, MatrixProduct *product);

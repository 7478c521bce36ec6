// What an OP_MATRIX does: the tensor cores' instructions, which all 32 lanes of a warp execute together.
#pragma once
#include "sim/base/instruction.h"

enum { WARPGROUP_WARPS = 4, MAX_MATRIX_COLUMNS = 256, MAX_MATRIX_DEPTH = 32 };

typedef enum {
    MATRIX_MULTIPLY,       // mma and wmma.mma; the sources are A, B and C
    MATRIX_LOAD_TILE,      // wmma.load, from the address; s[1] is the stride in elements
    MATRIX_STORE_TILE,     // wmma.store, likewise
    MATRIX_LOAD_ROWS,      // ldmatrix, of `count` squares
    MATRIX_STORE_ROWS,     // stmatrix
    MATRIX_TRANSPOSE,      // movmatrix
    MATRIX_ASYNC_MULTIPLY, // wgmma.mma_async; s[0] A's descriptor or none, s[1] B's, s[2] whether D is added;
                           // the sources are A, if it has no descriptor, and then D
    MATRIX_ASYNC_FENCE,
    MATRIX_ASYNC_COMMIT,
    MATRIX_ASYNC_WAIT, // until at most `target` groups are pending
} MatrixMode;

typedef enum {
    ELEMENT_F16,
    ELEMENT_BF16,
    ELEMENT_TF32,
    ELEMENT_E4M3,
    ELEMENT_E5M2,
    ELEMENT_F32,
    ELEMENT_F64,
    ELEMENT_S8,
    ELEMENT_U8,
    ELEMENT_S32,
    ELEMENT_COUNT
} ElementType;

static inline unsigned element_bytes(ElementType type)
{
    static const uint8_t bytes[ELEMENT_COUNT] = {2, 2, 4, 1, 1, 4, 8, 1, 1, 4};
    return bytes[type];
}

// D = A * B + C, where A is m x k and B is k x n.
typedef enum { ROLE_A, ROLE_B, ROLE_C, ROLE_D, ROLE_COUNT } MatrixRole;

// The part of a matrix that lies in a warp's registers. A register holds 4 bytes, or one double.
typedef struct {
    ElementType type;
    unsigned registers;
    bool is_transposed; // in memory: k is not the dimension that varies fastest, or for C and D, n is not
    bool is_negated;
} Fragment;

typedef enum { FAMILY_MMA, FAMILY_WMMA, FAMILY_WGMMA } MatrixFamily;

typedef struct MatrixForm {
    const char *name; // for messages: "mma.sync", "load_matrix_sync"
    unsigned m, n, k; // for wgmma, m is one warp's share
    MatrixRole moved; // the matrix that wmma.load or wmma.store moves
    MatrixFamily family;
    bool saturates;   // .satfinite
    uint8_t rounding; // of doubles
    Fragment fragments[ROLE_COUNT];
    // These come on top of the instruction's own operands.
    uint32_t source_count, result_count;
    const Operand *sources, *results;
} MatrixForm;

// A line is a row, except in B, where it is a column. So the lines of both factors have length k.
typedef struct {
    unsigned lines, length;
} MatrixSize;

static inline MatrixSize matrix_size(const MatrixForm *form, MatrixRole role)
{
    return (MatrixSize){role == ROLE_B ? form->n : form->m, role <= ROLE_B ? form->k : form->n};
}

static inline unsigned elements_per_register(ElementType type)
{
    return type == ELEMENT_F64 ? 1 : 4 / element_bytes(type);
}

static inline unsigned distinct_registers(const MatrixForm *form, MatrixRole role)
{
    MatrixSize size = matrix_size(form, role);
    return size.lines * size.length / WARP_SIZE / elements_per_register(form->fragments[role].type);
}

// Every fragment is made of tiles of 8 lines. Lanes 4i to 4i + 3 share line i of each tile, and hold
// neighbouring parts of it: a register each in A and B, and two elements each in C and D.
#include "sim/exec/matrix/fragments.h"

#include "sim/alu/alu_matrix.h"
#include "sim/report/undefined_use.h"

#include <string.h>

enum { TILE_LINES = 8, LANES_PER_LINE = 4 };

FragmentLayout fragment_layout(const MatrixForm *form, MatrixRole role)
{
    ElementType type = form->fragments[role].type;
    FragmentLayout layout = {.element_bits = 8 * element_bytes(type),
                             .per_register = elements_per_register(type),
                             .registers = distinct_registers(form, role)};
    MatrixSize size = matrix_size(form, role);
    unsigned line_step = size.length, element_step = 1;
    // The hardware computes wmma's wide shape as the transpose of the tall one.
    bool is_swapped = form->family == FAMILY_WMMA && form->m < form->n;
    if (is_swapped && role >= ROLE_C) {
        size = (MatrixSize){size.length, size.lines};
        element_step = line_step;
        line_step = 1;
    }
    unsigned part = role <= ROLE_B ? layout.per_register : 2;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        layout.lanes[lane] = lane / LANES_PER_LINE * line_step + lane % LANES_PER_LINE * part * element_step;

    // The tiles go across a band of lines first, then along the band, and then to the next band.
    bool is_right_factor = role == (is_swapped ? ROLE_A : ROLE_B);
    unsigned band = is_right_factor || size.lines == TILE_LINES ? TILE_LINES : 2 * TILE_LINES;
    uint16_t *element = layout.elements;
    for (unsigned first = 0; first < size.lines; first += band)
        for (unsigned along = 0; along < size.length; along += LANES_PER_LINE * part)
            for (unsigned line = first; line < first + band; line += TILE_LINES)
                for (unsigned i = 0; i < part; i++)
                    *element++ = line * line_step + (along + i) * element_step;
    return layout;
}

void matrix_clear(Matrix *matrix, size_t count)
{
    memset(matrix->bits, 0, count * sizeof *matrix->bits);
    matrix->has_undefined = false;
}

void matrix_set_undefined(Matrix *matrix, size_t count, size_t index, Origin origin)
{
    if (!matrix->has_undefined)
        memset(matrix->origins, 0, count * sizeof *matrix->origins);
    matrix->has_undefined = true;
    matrix->origins[index] = origin == NO_SITE ? ORIGIN_KERNEL : origin;
}

const Operand *fragment_sources(const Step *step, MatrixRole role)
{
    const MatrixForm *form = step->in->matrix;
    const Operand *sources = form->sources;
    for (MatrixRole earlier = ROLE_A; earlier < role; earlier++)
        sources += form->fragments[earlier].registers;
    return sources;
}

void fragment_read(const Step *step, MatrixRole role, Matrix *matrix)
{
    FragmentLayout layout = fragment_layout(step->in->matrix, role);
    const Operand *sources = fragment_sources(step, role);
    uint64_t mask = size_mask(layout.element_bits / 8);
    size_t count = (size_t)layout.registers * layout.per_register * WARP_SIZE;
    matrix->has_undefined = false;
    for (unsigned r = 0; r < layout.registers; r++) {
        const uint64_t *row = step_operand(step, sources[r]);
        LaneMask undefined = undefined_lanes(step->warp, step->frame, sources[r]);
        for (unsigned i = 0; i < layout.per_register; i++) {
            unsigned first = layout.elements[r * layout.per_register + i], shift = i * layout.element_bits;
            for (unsigned lane = 0; lane < WARP_SIZE; lane++)
                matrix->bits[first + layout.lanes[lane]] = row[lane] >> shift & mask;
            EACH_LANE (lane, undefined) {
                Value value = register_read(step->warp, step->frame, sources[r], lane);
                if (value.undefined >> shift & mask)
                    matrix_set_undefined(matrix, count, first + layout.lanes[lane], value.origin);
            }
        }
    }
}

static void write_undefined(const Step *step, const FragmentLayout *layout, unsigned r, const Matrix *matrix)
{
    Operand result = step->in->matrix->results[r];
    const uint16_t *elements = &layout->elements[(size_t)(r % layout->registers) * layout->per_register];
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        Value value = {.bits = step_operand(step, result)[lane]};
        for (unsigned i = 0; i < layout->per_register; i++) {
            Origin origin = matrix->origins[elements[i] + layout->lanes[lane]];
            if (origin == NO_SITE)
                continue;
            value.undefined |= size_mask(layout->element_bits / 8) << i * layout->element_bits;
            value.origin = origin;
        }
        register_write(step->warp, step->frame, result, lane, value);
    }
}

void fragment_write(const Step *step, MatrixRole role, const Matrix *matrix)
{
    const MatrixForm *form = step->in->matrix;
    FragmentLayout layout = fragment_layout(form, role);
    for (unsigned r = 0; r < form->result_count; r++) {
        uint64_t *row = step->warp->registers[step->frame->register_base + form->results[r]].lane;
        memset(row, 0, sizeof(Row));
        for (unsigned i = 0; i < layout.per_register; i++) {
            const uint64_t *bits =
                matrix->bits + layout.elements[r % layout.registers * layout.per_register + i];
            for (unsigned lane = 0; lane < WARP_SIZE; lane++)
                row[lane] |= bits[layout.lanes[lane]] << i * layout.element_bits;
        }
        register_define(step->warp, step->frame, form->results[r], UINT32_MAX);
        if (matrix->has_undefined)
            write_undefined(step, &layout, r, matrix);
    }
}

MatrixProduct *matrix_product(void)
{
    static MatrixProduct product;
    return &product;
}

// An integer zero times anything is zero. A float zero times garbage is not, since garbage can be a NaN.
static Origin undefined_factor(const MatrixForm *form, const Matrix *matrix, size_t line, const Matrix *other,
                               size_t other_line)
{
    bool are_integers = form->fragments[ROLE_D].type == ELEMENT_S32;
    for (size_t i = 0; matrix->has_undefined && i < form->k; i++) {
        size_t at = other_line * form->k + i;
        bool is_cancelled = are_integers && !other->bits[at] && !(other->has_undefined && other->origins[at]);
        if (matrix->origins[line * form->k + i] && !is_cancelled)
            return matrix->origins[line * form->k + i];
    }
    return NO_SITE;
}

static void spread_undefined(const MatrixForm *form, MatrixProduct *product)
{
    Matrix *sums = &product->sums;
    Origin noted = NO_SITE;
    for (size_t row = 0, index = 0; row < form->m; row++)
        for (size_t column = 0; column < form->n; column++, index++) {
            Origin origin = sums->has_undefined ? sums->origins[index] : NO_SITE;
            if (!origin)
                origin = undefined_factor(form, &product->a, row, &product->b, column);
            if (!origin)
                origin = undefined_factor(form, &product->b, column, &product->a, row);
            if (origin)
                matrix_set_undefined(sums, (size_t)form->m * form->n, index, origin);
            if (origin && origin != noted)
                undefined_note_arithmetic(noted = origin);
        }
}

void matrix_multiply(const MatrixForm *form, MatrixProduct *product)
{
    if (product->a.has_undefined || product->b.has_undefined || product->sums.has_undefined)
        spread_undefined(form, product);
    alu_multiply_matrices(form, product->a.bits, product->b.bits, product->sums.bits);
}

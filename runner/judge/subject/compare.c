// Holds a round of results to the reference's. A cell is one number: a float2 makes two.
#include "judge/subject/results.h"

#include <math.h>

enum {
    POISON = 0xF5,    // as in harness/backend.h
    UNDEFINED = 0xA5, // what the simulator fills unwritten memory with
    WINDOW_ROWS = 40,
    WINDOW_COLUMNS = 40,
    WINDOW_LENGTH = 256, // of an output with one row
};

typedef struct {
    const Output *shape; // the reference's, which is the one to trust
    Tolerance tolerance;
    bool any_order;
    size_t rows, columns;
    guint8 *expected, *actual;
} Comparison;

static guint64 bits_of(const Output *shape, const guint8 *cell)
{
    guint64 bits = 0;
    memcpy(&bits, cell, shape->lane_size);
    return bits;
}

static gint64 integer_of(const Output *shape, const guint8 *cell)
{
    unsigned spare = 64 - 8 * (unsigned)shape->lane_size;
    return (gint64)(bits_of(shape, cell) << spare) >> spare;
}

static double real_of(const Output *shape, const guint8 *cell)
{
    union {
        guint64 bits;
        float single;
        double wide;
    } value = {bits_of(shape, cell)};
    return shape->lane_size == sizeof(float) ? value.single : value.wide;
}

static bool is_filled_with(const Output *shape, const guint8 *cell, guint8 byte)
{
    for (size_t i = 0; i < shape->lane_size; i++)
        if (cell[i] != byte)
            return false;
    return shape->lane_size > 1; // one byte may well have that value
}

static bool is_poison(const Output *shape, const guint8 *cell)
{
    return is_filled_with(shape, cell, POISON);
}

static int order_cells(const Output *shape, const guint8 *a, const guint8 *b)
{
    if (is_poison(shape, a) || is_poison(shape, b))
        return is_poison(shape, a) - is_poison(shape, b);
    if (shape->kind == 'u')
        return (bits_of(shape, a) > bits_of(shape, b)) - (bits_of(shape, a) < bits_of(shape, b));
    if (shape->kind != 'f')
        return (integer_of(shape, a) > integer_of(shape, b)) - (integer_of(shape, a) < integer_of(shape, b));
    double x = real_of(shape, a), y = real_of(shape, b);
    return isnan(x) || isnan(y) ? !isnan(y) - !isnan(x) : (x > y) - (x < y);
}

static int order_elements(const void *a, const void *b, void *data)
{
    const Output *shape = data;
    int order = 0;
    for (size_t at = 0; at < shape->lanes * shape->lane_size && order == 0; at += shape->lane_size)
        order = order_cells(shape, (const guint8 *)a + at, (const guint8 *)b + at);
    return order;
}

static guint8 *arranged(const Output *shape, const guint8 *bytes, bool sorted)
{
    size_t count = shape->rows * shape->columns, size = shape->lanes * shape->lane_size;
    guint8 *copy = g_memdup2(bytes, count * size);
    if (sorted && copy)
        qsort_r(copy, count, size, order_elements, (void *)shape);
    return copy;
}

static bool cell_is_right(const Comparison *c, size_t index)
{
    const guint8 *expected = c->expected + index * c->shape->lane_size,
                 *actual = c->actual + index * c->shape->lane_size;
    if (memcmp(expected, actual, c->shape->lane_size) == 0)
        return true;
    if (c->shape->kind != 'f' || is_poison(c->shape, expected) || is_poison(c->shape, actual))
        return false;
    double want = real_of(c->shape, expected), got = real_of(c->shape, actual);
    if (!isfinite(want) || !isfinite(got))
        return isnan(want) && isnan(got);
    return fabs(got - want) <= c->tolerance.absolute + c->tolerance.relative * fabs(want);
}

// NULL for a cell that was never written.
static const char *cell_text(Finding *owner, const Output *shape, const guint8 *cells, size_t index,
                             const char *real_format)
{
    const guint8 *cell = cells + index * shape->lane_size;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (is_poison(shape, cell))
        return NULL;
    if (shape->lane_size >= sizeof(int) && is_filled_with(shape, cell, UNDEFINED))
        return "undefined";
    if (shape->kind == 'f')
        return finding_text(owner, "%s",
                            isnan(real_of(shape, cell))
                                ? "NaN"
                                : g_ascii_formatd(text, sizeof text, real_format, real_of(shape, cell)));
    if (shape->kind == 'u')
        return finding_text(owner, "%" G_GUINT64_FORMAT, bits_of(shape, cell));
    return finding_text(owner, "%" G_GINT64_FORMAT, integer_of(shape, cell));
}

// The first of `span` places out of `total` that has `wanted` a little way in.
static size_t window_start(size_t wanted, size_t span, size_t total)
{
    return MIN(wanted - MIN(wanted, span / 4), total - span);
}

static FindingMismatch *add_mismatch(Finding *finding, const Comparison *c, size_t first_wrong)
{
    size_t rows = MIN(c->rows, WINDOW_ROWS),
           columns = MIN(c->columns, c->rows == 1 ? WINDOW_LENGTH : WINDOW_COLUMNS);
    size_t top = window_start(first_wrong / c->columns, rows, c->rows);
    size_t left = window_start(first_wrong % c->columns, columns, c->columns);
    FindingMismatch *table = FINDING_NEW(finding, finding->mismatch);
    *table = (FindingMismatch){.output = finding_text(finding, "%s", c->shape->name),
                               .rows = (int)c->rows,
                               .columns = (int)c->columns,
                               .any_order = c->any_order,
                               .window = {(int)top, (int)left, (int)rows, (int)columns}};
    for (size_t i = 0; i < rows * columns; i++) {
        size_t index = (top + i / columns) * c->columns + left + i % columns;
        *FINDING_APPEND(finding, table->expected, table->expected_count) =
            cell_text(finding, c->shape, c->expected, index, "%.6g");
        *FINDING_APPEND(finding, table->actual, table->actual_count) =
            cell_text(finding, c->shape, c->actual, index, "%.6g");
        if (!cell_is_right(c, index))
            *FINDING_APPEND(finding, table->cells, table->cell_count) = (int)i;
    }
    return table;
}

// A driver may name an output with a phrase, which needs quotes inside a sentence.
static char *output_name(const Output *output)
{
    return g_strdup_printf(strchr(output->name, ' ') ? "\"%s\"" : "%s", output->name);
}

static char *cell_name(const Comparison *c, size_t index)
{
    const Output *shape = c->shape;
    size_t element = index / shape->lanes, lane = index % shape->lanes;
    g_autofree char *output = output_name(shape);
    bool index_first = *output == '"' && shape->rows * shape->columns > 1;
    GString *name = g_string_new(index_first ? "element " : output);
    if (shape->rows > 1)
        g_string_append_printf(name, "[%zu]", element / shape->columns);
    if (shape->rows * shape->columns > 1)
        g_string_append_printf(name, "[%zu]", element % shape->columns);
    if (shape->lanes > 1 && shape->kind == 'f')
        g_string_append_printf(name, ".%c", "xyzw"[lane % 4]);
    else if (shape->lanes > 1)
        g_string_append_printf(name, " (field %zu)", lane + 1);
    if (index_first)
        g_string_append_printf(name, " of %s", output);
    return g_string_free(name, FALSE);
}

static Finding *describe(const Comparison *c, const char *case_name, size_t first_wrong, size_t wrong)
{
    const char *format = c->shape->lane_size == sizeof(float) ? "%.9g" : "%.17g";
    Finding *finding = finding_create(KIND_WRONG_RESULT, SEVERITY_ERROR);
    const char *want = cell_text(finding, c->shape, c->expected, first_wrong, format);
    const char *got = cell_text(finding, c->shape, c->actual, first_wrong, format);
    g_autofree char *name = cell_name(c, first_wrong);
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "In case \"%s\", %s%s ", case_name, name, c->any_order ? ", once sorted," : "");
    g_string_append_printf(message, "%s%s, but should %s%s.", got ? "is " : "was never written",
                           got ? got : "", want ? "be " : "have been left alone", want ? want : "");
    if (c->rows * c->columns > 1)
        g_string_append_printf(message, " %zu of its %zu values %s wrong.", wrong, c->rows * c->columns,
                               wrong == 1 ? "is" : "are");

    finding_set_message(finding, "%s", message->str);
    FindingMismatch *table = add_mismatch(finding, c, first_wrong);
    table->case_name = finding_text(finding, "%s", case_name);
    table->wrong = (int64_t)wrong;
    return finding;
}

static Finding *compare_output(const Exercise *exercise, const char *case_name, const Output *expected,
                               const Output *actual)
{
    g_autofree char *name = output_name(expected);
    if (!actual || !g_str_equal(expected->name, actual->name) || expected->lanes != actual->lanes ||
        expected->lane_size != actual->lane_size)
        return finding_error(KIND_WRONG_RESULT, "In case \"%s\", the program gave no %s.", case_name, name);
    if (expected->rows * expected->columns != actual->rows * actual->columns)
        return finding_error(KIND_WRONG_RESULT, "In case \"%s\", %s has %zu values, but should have %zu.",
                             case_name, name, actual->rows * actual->columns,
                             expected->rows * expected->columns);

    bool any_order =
        expected->any_order || g_strv_contains((const char *const *)exercise->any_order, expected->name);
    g_autofree guint8 *want = arranged(expected, expected->bytes, any_order);
    g_autofree guint8 *got = arranged(expected, actual->bytes, any_order);
    Tolerance tolerance = expected->tolerance.absolute < 0 ? exercise->tolerance : expected->tolerance;
    Comparison c = {expected, tolerance, any_order, expected->rows, expected->columns * expected->lanes,
                    want,     got};
    size_t wrong = 0, first_wrong = 0;
    for (size_t i = c.rows * c.columns; i-- > 0;)
        if (!cell_is_right(&c, i)) {
            wrong++;
            first_wrong = i;
        }
    return wrong ? describe(&c, case_name, first_wrong, wrong) : NULL;
}

Finding *results_compare(const Exercise *exercise, const Round *expected, const Round *actual)
{
    const char *case_name = exercise->cases[expected->case_index].name;
    for (guint i = 0; i < expected->outputs->len; i++) {
        Finding *finding =
            compare_output(exercise, case_name, &g_array_index(expected->outputs, Output, i),
                           i < actual->outputs->len ? &g_array_index(actual->outputs, Output, i) : NULL);
        if (finding)
            return finding;
    }
    if (actual->outputs->len > expected->outputs->len)
        return finding_error(KIND_WRONG_RESULT,
                             "In case \"%s\", the program gave %s, which the reference does not.", case_name,
                             g_array_index(actual->outputs, Output, expected->outputs->len).name);
    return NULL;
}

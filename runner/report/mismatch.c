// A wrong result: expected beside actual, with a * on each wrong cell.
#include "report/glyph.h"
#include "report/picture.h"

enum { MOST_ROWS = 16, MOST_LIST_ROWS = 10, MOST_CELLS = 65536, WIDEST_VALUE = 26, GRID_GAP = 3 };

typedef struct {
    int first, count;
} Stretch;

typedef struct {
    const FindingMismatch *data;
    int top, left;     // where the window lies in the output
    int rows, columns; // of the window
    bool *wrong;       // for each of its cells
    int first_wrong;
    int value_width;
    bool unwritten;
} Mismatch;

// NULL for a cell that was never written.
static const char *value_at(const FindingMismatch *data, bool actual, int cell)
{
    if ((size_t)cell >= (actual ? data->actual_count : data->expected_count))
        return NULL;
    return actual ? data->actual[cell] : data->expected[cell];
}

static const char *value_of(const Mismatch *mismatch, bool actual, int cell)
{
    const char *value = value_at(mismatch->data, actual, cell);
    return value ? value : "?";
}

static void survey(Mismatch *mismatch)
{
    int cells = mismatch->rows * mismatch->columns;
    mismatch->first_wrong = cells - 1;
    for (size_t i = 0; i < mismatch->data->cell_count; i++) {
        int cell = mismatch->data->cells[i];
        if (cell >= 0 && cell < cells) {
            mismatch->wrong[cell] = true;
            mismatch->first_wrong = MIN(mismatch->first_wrong, cell);
        }
    }
    for (int cell = 0; cell < cells; cell++) {
        int widest =
            MAX(text_measure(value_of(mismatch, false, cell)), text_measure(value_of(mismatch, true, cell)));
        mismatch->value_width = MAX(mismatch->value_width, MIN(widest, WIDEST_VALUE));
        mismatch->unwritten |= !value_at(mismatch->data, true, cell);
    }
}

// At most `most` of `total` places, starting a little before `focus`.
static Stretch stretch_around(int focus, int total, int most)
{
    int count = CLAMP(most, 1, total);
    return (Stretch){CLAMP(focus - count / 4, 0, total - count), count};
}

static int digits_of(int number)
{
    return g_snprintf(NULL, 0, "%d", number);
}

static void add_value(Text *text, const Mismatch *mismatch, bool actual, int cell, int width)
{
    bool wrong = mismatch->wrong[cell];
    Style style = !wrong ? STYLE_PLAIN : actual ? STYLE_FAIL : STYLE_PASS;
    text_addf(text, style, " %*.*s%s", width, WIDEST_VALUE, value_of(mismatch, actual, cell),
              wrong && actual ? "*" : " ");
}

static int label_width(const Mismatch *mismatch)
{
    return MAX(digits_of(mismatch->top + mismatch->rows - 1), 2);
}

static void add_grid(Text *text, const Mismatch *mismatch, bool actual, Stretch rows, Stretch columns)
{
    text_pad_to(text, label_width(mismatch) + 2);
    text_add(text, STYLE_STRONG, actual ? "actual\n" : "expected\n");
    text_pad_to(text, label_width(mismatch) + 1);
    for (int c = columns.first; c < columns.first + columns.count; c++)
        text_addf(text, STYLE_FAINT, " %*d ", mismatch->value_width, mismatch->left + c);
    text_end_line(text);
    for (int r = rows.first; r < rows.first + rows.count; r++) {
        text_addf(text, STYLE_FAINT, "%*d%s", label_width(mismatch), mismatch->top + r,
                  glyph(text, GLYPH_VERTICAL));
        for (int c = columns.first; c < columns.first + columns.count; c++)
            add_value(text, mismatch, actual, r * mismatch->columns + c, mismatch->value_width);
        text_end_line(text);
    }
}

// Returns how many cells it showed.
static int add_grids(Text *text, Mismatch *mismatch)
{
    mismatch->value_width = MAX(mismatch->value_width, digits_of(mismatch->left + mismatch->columns - 1));
    int room = (text->width - GRID_GAP) / 2 - label_width(mismatch) - 1;
    Stretch rows = stretch_around(mismatch->first_wrong / mismatch->columns, mismatch->rows, MOST_ROWS);
    Stretch columns = stretch_around(mismatch->first_wrong % mismatch->columns, mismatch->columns,
                                     room / (mismatch->value_width + 2));
    g_autoptr(Text) expected = text_new_like(text, text->width);
    g_autoptr(Text) actual = text_new_like(text, text->width);
    add_grid(expected, mismatch, false, rows, columns);
    add_grid(actual, mismatch, true, rows, columns);
    text_beside(text, expected, actual, text_widest(expected) + GRID_GAP);
    return rows.count * columns.count;
}

static int add_list(Text *text, const Mismatch *mismatch)
{
    Stretch cells = stretch_around(mismatch->first_wrong, mismatch->rows * mismatch->columns, MOST_LIST_ROWS);
    int start = mismatch->top + mismatch->left;
    int label = MAX(digits_of(start + cells.first + cells.count), text_measure("index"));
    int width = MAX(mismatch->value_width, text_measure("expected"));
    text_addf(text, STYLE_FAINT, "%*s", label, "index");
    text_addf(text, STYLE_STRONG, "  %*s  %*s\n", width, "expected", width, "actual");
    for (int cell = cells.first; cell < cells.first + cells.count; cell++) {
        text_addf(text, STYLE_FAINT, "%*d%s", label, start + cell, glyph(text, GLYPH_VERTICAL));
        add_value(text, mismatch, false, cell, width);
        add_value(text, mismatch, true, cell, width);
        text_end_line(text);
    }
    return cells.count;
}

// A stored verdict may hold any number; this one is safe to add and to lay out.
static int bounded(int number)
{
    return CLAMP(number, 0, G_MAXINT / 4);
}

void picture_mismatch(Text *text, const Finding *finding)
{
    const FindingMismatch *data = finding->mismatch;
    if (!data)
        return;
    Mismatch mismatch = {
        .data = data,
        .top = bounded(data->window.row),
        .left = bounded(data->window.column),
        .rows = bounded(data->window.rows),
        .columns = bounded(data->window.columns),
    };
    gint64 cells = (gint64)mismatch.rows * mismatch.columns;
    if (cells <= 1 || cells > MOST_CELLS) // the message has all there is to a single value
        return;
    g_autofree bool *wrong = g_new0(bool, cells);
    mismatch.wrong = wrong;
    survey(&mismatch);

    text_gap(text);
    const char *quote = data->output && strchr(data->output, ' ') ? "\"" : "";
    gint64 total = (gint64)data->rows * data->columns;
    int shown = data->rows > 1 && data->columns > 1 ? add_grids(text, &mismatch) : add_list(text, &mismatch);
    text_paragraphf(text, STYLE_FAINT,
                    "* wrong: %" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT " in %s%s%s.%s%s%s", data->wrong,
                    total, quote, data->output, quote, mismatch.unwritten ? " ? was never written." : "",
                    data->any_order ? " Any order is right, so both are sorted." : "",
                    shown < total ? " Only a part is shown." : "");
}

#include "report/diff.h"

#include "report/glyph.h"
#include "report/source.h"

#include <string.h>

enum { CONTEXT = 3, SIDE_BY_SIDE_WIDTH = 104, MOST_PAIRS = 4000000, NO_LINE = -1 };

typedef struct {
    const char *title;
    Text *lines;
    GQuark *keys; // equal for lines that differ only in their indentation or line ending
    int count;
    bool numbers_context; // where the sides share a column, an unchanged line has this one's number
} Version;

typedef struct {
    int line[2]; // of each version, or NO_LINE
} DiffRow;

static Version version_of(const Text *model, DiffSide side)
{
    Version version = {.title = side.title, .lines = source_highlight(model, side.source)};
    version.count = text_height(version.lines);
    version.keys = g_new0(GQuark, version.count + 1);
    g_autofree char *plain = text_to_string(version.lines, false);
    char *rest = plain;
    for (int i = 0; i < version.count; i++)
        version.keys[i] = g_quark_from_string(g_strstrip(strsep(&rest, "\n")));
    return version;
}

// The longest common subsequence. Files too long for its table are matched line by line instead.
static GArray *align(const Version *a, const Version *b)
{
    size_t stride = (size_t)b->count + 1;
    size_t pairs = ((size_t)a->count + 1) * stride;
    g_autofree guint16 *common = pairs <= MOST_PAIRS ? g_new0(guint16, pairs) : NULL;
    for (int i = a->count - 1; common && i >= 0; i--)
        for (int j = b->count - 1; j >= 0; j--) {
            guint16 *at = &common[i * stride + j];
            *at = a->keys[i] == b->keys[j] ? at[stride + 1] + 1 : MAX(at[stride], at[1]);
        }

    GArray *rows = g_array_new(FALSE, FALSE, sizeof(DiffRow));
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        DiffRow row = {{NO_LINE, NO_LINE}};
        bool both = i < a->count && j < b->count;
        bool same = both && a->keys[i] == b->keys[j];
        bool removed = !both    ? i < a->count
                       : common ? common[(i + 1) * stride + j] >= common[i * stride + j + 1]
                                : i <= j;
        if (same || removed)
            row.line[0] = i++;
        if (same || !removed)
            row.line[1] = j++;
        g_array_append_val(rows, row);
    }
    return rows;
}

static bool is_change(const GArray *rows, int index)
{
    if (index < 0 || index >= (int)rows->len)
        return false;
    const DiffRow *row = &g_array_index(rows, DiffRow, index);
    return row->line[0] == NO_LINE || row->line[1] == NO_LINE;
}

static bool near_change(const GArray *rows, int index)
{
    for (int i = index - CONTEXT; i <= index + CONTEXT; i++)
        if (is_change(rows, i))
            return true;
    return false;
}

static const Style SIDE_STYLES[] = {STYLE_REMOVED, STYLE_ADDED};
static const char *const SIDE_MARKS[] = {"-", "+"};

static void add_line(Text *text, const Version versions[2], int side, int line, bool changed)
{
    Style style = changed ? SIDE_STYLES[side] : STYLE_FAINT;
    int gutter = source_gutter_width(MAX(versions[0].count, versions[1].count));
    text_add(text, style, changed ? SIDE_MARKS[side] : " ");
    source_add_numbered(text, text_line(versions[side].lines, line), style, line + 1, gutter);
}

// Adds rows `first` to `end`, which are all changes or all not.
static void add_rows(Text *text, const Version versions[2], const GArray *rows, int first, int end)
{
    bool changed = is_change(rows, first);
    bool beside = text->width >= SIDE_BY_SIDE_WIDTH;
    g_autoptr(Text) left = text_new_like(text, beside ? text->width / 2 - 1 : text->width);
    g_autoptr(Text) right = text_new_like(text, left->width);
    for (int i = first; i < end; i++) {
        const DiffRow *row = &g_array_index(rows, DiffRow, i);
        if (row->line[0] != NO_LINE && (changed || beside || versions[0].numbers_context))
            add_line(left, versions, 0, row->line[0], changed);
        if (row->line[1] != NO_LINE && (changed || beside || versions[1].numbers_context))
            add_line(right, versions, 1, row->line[1], changed);
    }
    if (beside) {
        text_beside(text, left, right, text->width / 2);
    } else {
        text_append(text, left);
        text_append(text, right);
    }
}

static void add_differences(Text *text, const Version versions[2], const GArray *rows)
{
    bool beside = text->width >= SIDE_BY_SIDE_WIDTH;
    for (int side = 0; side < 2; side++) {
        text_addf(text, SIDE_STYLES[side], "%s %s", SIDE_MARKS[side], versions[side].title);
        if (side == 0)
            text_pad_to(text, beside ? text->width / 2 : text_column(text) + 4);
    }
    text_end_line(text);
    for (int i = 0, end; i < (int)rows->len; i = end) {
        for (end = i + 1; is_change(rows, i) && is_change(rows, end);)
            end++;
        if (near_change(rows, i)) {
            add_rows(text, versions, rows, i, end);
        } else if (i == 0 || near_change(rows, i - 1)) {
            text_pad_to(text, source_gutter_width(MAX(versions[0].count, versions[1].count)) - 1);
            text_addf(text, STYLE_FAINT, "%s\n", glyph(text, GLYPH_DOTTED));
        }
    }
}

static void render(Text *text, DiffSide left, DiffSide right, int numbered_side)
{
    Version versions[2] = {version_of(text, left), version_of(text, right)};
    versions[numbered_side].numbers_context = true;
    g_autoptr(GArray) rows = align(&versions[0], &versions[1]);
    if ((int)rows->len == versions[0].count && (int)rows->len == versions[1].count)
        text_paragraphf(text, STYLE_PLAIN, "%s and %s are the same, line for line.", left.title, right.title);
    else
        add_differences(text, versions, rows);
    for (int side = 0; side < 2; side++) {
        text_free(versions[side].lines);
        g_free(versions[side].keys);
    }
}

void diff_render(Text *text, DiffSide left, DiffSide right)
{
    render(text, left, right, 0);
}

void diff_render_patch(Text *text, const char *before, const char *after)
{
    render(text, (DiffSide){"Before", before}, (DiffSide){"after the patch", after}, 1);
}

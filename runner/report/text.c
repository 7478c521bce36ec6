// Building styled text. Every character enters through text_add_bytes, which makes it safe to show.
#include "report/text.h"

#include <string.h>

enum { TAB_STOP = 4, DELETE = 0x7f };

static void line_free(void *data)
{
    Line *line = data;
    for (guint i = 0; i < line->spans->len; i++)
        g_string_free(g_array_index(line->spans, Span, i).chars, TRUE);
    g_array_unref(line->spans);
    g_free(line);
}

Text *text_new(int width, bool ascii)
{
    Text *text = g_new0(Text, 1);
    text->lines = g_ptr_array_new_with_free_func(line_free);
    text->width = MAX(width, 1);
    text->ascii = ascii;
    return text;
}

Text *text_new_like(const Text *model, int width)
{
    return text_new(width, model->ascii);
}

void text_free(Text *text)
{
    if (!text)
        return;
    g_ptr_array_unref(text->lines);
    g_free(text);
}

int text_height(const Text *text)
{
    return (int)text->lines->len;
}

const Line *text_line(const Text *text, int index)
{
    return g_ptr_array_index(text->lines, index);
}

int text_column(const Text *text)
{
    return text->open ? text_line(text, text_height(text) - 1)->width : 0;
}

int text_widest(const Text *text)
{
    int widest = 0;
    for (int i = 0; i < text_height(text); i++)
        widest = MAX(widest, text_line(text, i)->width);
    return widest;
}

static Line *open_line(Text *text)
{
    if (!text->open) {
        Line *line = g_new0(Line, 1);
        line->spans = g_array_new(FALSE, FALSE, sizeof(Span));
        g_ptr_array_add(text->lines, line);
        text->open = true;
    }
    return g_ptr_array_index(text->lines, text->lines->len - 1);
}

void text_end_line(Text *text)
{
    open_line(text);
    text->open = false;
}

void text_gap(Text *text)
{
    text->open = false;
    if (text_height(text) > 0 && text_line(text, text_height(text) - 1)->width > 0)
        text_end_line(text);
}

static void put(Text *text, Style style, const char *chars, size_t length, int columns)
{
    Line *line = open_line(text);
    GArray *spans = line->spans;
    if (spans->len == 0 || g_array_index(spans, Span, spans->len - 1).style != style) {
        Span span = {style, g_string_new(NULL)};
        g_array_append_val(spans, span);
    }
    g_string_append_len(g_array_index(spans, Span, spans->len - 1).chars, chars, (gssize)length);
    line->width += columns;
}

static void put_ascii(Text *text, Style style, const char *chars)
{
    put(text, style, chars, strlen(chars), (int)strlen(chars));
}

static int columns_of(gunichar c)
{
    if (c < DELETE)
        return 1;
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

static bool is_printable(gunichar c)
{
    GUnicodeType type = g_unichar_type(c);
    return g_unichar_isprint(c) && type != G_UNICODE_LINE_SEPARATOR && type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

// Returns how many bytes it took.
static size_t add_beyond_ascii(Text *text, Style style, const char *bytes, size_t length)
{
    char shown[16];
    gunichar c = g_utf8_get_char_validated(bytes, (gssize)length);
    if (!g_unichar_validate(c)) {
        g_snprintf(shown, sizeof shown, "\\x%02X", (unsigned char)*bytes);
        put_ascii(text, STYLE_CONTROL, shown);
        return 1;
    }
    size_t size = (size_t)g_unichar_to_utf8(c, shown);
    shown[size] = '\0';
    if (!is_printable(c)) {
        g_snprintf(shown, sizeof shown, "<U+%04X>", c);
        put_ascii(text, STYLE_CONTROL, shown);
    } else if (text->ascii) {
        g_autofree char *nearest = g_str_to_ascii(shown, "C");
        put_ascii(text, style, nearest);
    } else {
        put(text, style, shown, size, columns_of(c));
    }
    return size;
}

void text_add_bytes(Text *text, Style style, const char *bytes, size_t length)
{
    size_t i = 0;
    while (i < length) {
        size_t run = 0;
        while (i + run < length && g_ascii_isprint(bytes[i + run]))
            run++;
        unsigned char c = (unsigned char)bytes[i];
        if (run > 0)
            put(text, style, bytes + i, run, (int)run);
        else if (c > DELETE)
            run = add_beyond_ascii(text, style, bytes + i, length - i);
        else if (c == '\n')
            text_end_line(text);
        else if (c == '\t')
            text_pad_to(text, (text_column(text) / TAB_STOP + 1) * TAB_STOP);
        else if (c != '\r' || i + 1 == length || bytes[i + 1] != '\n')
            put_ascii(text, STYLE_CONTROL, (char[]){'^', (char)(c ^ '@'), '\0'});
        i += MAX(run, 1);
    }
}

void text_add(Text *text, Style style, const char *chars)
{
    if (chars)
        text_add_bytes(text, style, chars, strlen(chars));
}

void text_addf(Text *text, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *chars = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_add(text, style, chars);
}

void text_repeat(Text *text, Style style, const char *chars, int times)
{
    for (int i = 0; i < times; i++)
        text_add(text, style, chars);
}

void text_pad_to(Text *text, int column)
{
    while (text_column(text) < column)
        put_ascii(text, STYLE_PLAIN, " ");
}

void text_add_slice(Text *text, const Line *line, int first, int count)
{
    int column = 0;
    int end = first + count;
    for (guint i = 0; i < line->spans->len && column <= end; i++) {
        const Span *span = &g_array_index(line->spans, Span, i);
        for (const char *p = span->chars->str; *p && column <= end; p = g_utf8_next_char(p)) {
            int columns = columns_of(g_utf8_get_char(p));
            int next = column + columns;
            if (column >= first && next <= end && next > first)
                put(text, span->style, p, (size_t)(g_utf8_next_char(p) - p), columns);
            else if (MIN(next, end) > MAX(column, first))
                put_ascii(text, span->style, " "); // half of a wide character
            column = next;
        }
    }
}

void text_add_clipped(Text *text, const Line *line, int count)
{
    const char *ellipsis = text->ascii ? "..." : "…";
    int mark = text->ascii ? 3 : 1;
    bool cut = line->width > count && count > mark;
    text_add_slice(text, line, 0, cut ? count - mark : count);
    if (cut)
        text_add(text, STYLE_FAINT, ellipsis);
}

typedef struct {
    const char *chars;
    int length;
    int columns;
    Style style;
} ScreenCell;

static GArray *cells_of(const Line *line)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(ScreenCell));
    for (guint i = 0; i < line->spans->len; i++) {
        const Span *span = &g_array_index(line->spans, Span, i);
        for (const char *p = span->chars->str; *p; p = g_utf8_next_char(p)) {
            ScreenCell cell = {p, (int)(g_utf8_next_char(p) - p), columns_of(g_utf8_get_char(p)),
                               span->style};
            g_array_append_val(cells, cell);
        }
    }
    return cells;
}

// How many cells go on one row: up to the last space that fits, or else as many as fit.
static guint cells_in_row(const ScreenCell *cells, guint count, int room)
{
    guint last_break = 0;
    int columns = 0;
    for (guint i = 0; i < count; i++) {
        if (i > 0 && *cells[i].chars == ' ' && *cells[i - 1].chars != ' ')
            last_break = i;
        columns += cells[i].columns;
        if (columns > room)
            return last_break ? last_break : MAX(i, 1);
    }
    return count;
}

void text_add_hanging(Text *text, const Line *line, int indent)
{
    g_autoptr(GArray) all = cells_of(line);
    const ScreenCell *cells = (const ScreenCell *)(const void *)all->data;
    guint i = 0;
    do {
        guint end = i + cells_in_row(cells + i, all->len - i, text->width - text_column(text));
        for (; i < end; i++)
            put(text, cells[i].style, cells[i].chars, (size_t)cells[i].length, cells[i].columns);
        text_end_line(text);
        while (i < all->len && *cells[i].chars == ' ')
            i++;
        if (i < all->len)
            text_pad_to(text, MIN(indent, text->width * 2 / 3));
    } while (i < all->len);
}

void text_add_wrapped(Text *text, const Line *line)
{
    text_add_hanging(text, line, text_column(text));
}

static void add_with_code(Text *text, Style style, const char *chars)
{
    for (;;) {
        const char *open = strchr(chars, '`');
        const char *close = open ? strchr(open + 1, '`') : NULL;
        if (!close)
            break;
        text_add_bytes(text, style, chars, (size_t)(open - chars));
        text_add_bytes(text, style == STYLE_PLAIN ? STYLE_CODE : style, open + 1, (size_t)(close - open - 1));
        chars = close + 1;
    }
    text_add(text, style, chars);
}

void text_paragraph(Text *text, Style style, const char *chars)
{
    g_autoptr(Text) unwrapped = text_new_like(text, text->width);
    add_with_code(unwrapped, style, chars ? chars : "");
    int indent = text_column(text);
    for (int i = 0; i < text_height(unwrapped); i++) {
        text_pad_to(text, indent);
        text_add_wrapped(text, text_line(unwrapped, i));
    }
    text->open = false;
}

void text_paragraphf(Text *text, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *chars = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_paragraph(text, style, chars);
}

static void add_row(Text *text, const Text *other, int row, int column)
{
    if (row >= text_height(other) || text_line(other, row)->width == 0)
        return;
    text_pad_to(text, column);
    text_add_slice(text, text_line(other, row), 0, text_line(other, row)->width);
}

void text_append(Text *text, const Text *other)
{
    int indent = text_column(text);
    for (int i = 0; i < text_height(other); i++) {
        add_row(text, other, i, indent);
        text_end_line(text);
    }
}

void text_beside(Text *text, const Text *left, const Text *right, int column)
{
    int indent = text_column(text);
    for (int i = 0; i < MAX(text_height(left), text_height(right)); i++) {
        add_row(text, left, i, indent);
        add_row(text, right, i, column);
        text_end_line(text);
    }
}

int text_measure(const char *chars)
{
    g_autoptr(Text) text = text_new(1, false);
    text_add(text, STYLE_PLAIN, chars);
    return text_widest(text);
}

char *text_visible(const char *chars)
{
    g_auto(GStrv) lines = g_strsplit(chars, "\n", -1);
    g_autoptr(Text) text = text_new(1, false);
    for (char **line = lines; *line; line++) {
        text_add(text, STYLE_PLAIN, line == lines ? "" : "^J");
        text_add(text, STYLE_PLAIN, *line);
    }
    char *visible = text_to_string(text, false);
    visible[strcspn(visible, "\n")] = '\0';
    return visible;
}

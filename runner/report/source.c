#include "report/source.h"

#include "report/glyph.h"

#include <string.h>

enum { CONTINUATION = 4 };

static const char KEYWORDS[] =
    " alignas alignof asm auto break case catch class const const_cast constexpr continue decltype default "
    "delete do else enum explicit extern for friend goto if inline mutable namespace new noexcept operator "
    "private protected public reinterpret_cast return sizeof static static_assert static_cast struct switch "
    "template this throw try typedef typename union using virtual volatile while ";
static const char TYPES[] =
    " bool char double float int long short signed unsigned void dim3 half float2 float3 float4 double2 "
    "int2 int3 int4 uint2 uint3 uint4 uchar4 ";
static const char CONSTANTS[] = " true false nullptr NULL ";
static const char BUILTINS[] = " threadIdx blockIdx blockDim gridDim warpSize ";

static bool listed(const char *list, const char *word)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return strstr(list, spaced) != NULL;
}

static Style style_of_word(const char *word)
{
    bool reserved = g_str_has_prefix(word, "__");
    if (listed(KEYWORDS, word) || (reserved && g_str_has_suffix(word, "__")))
        return STYLE_KEYWORD;
    if (listed(TYPES, word) || g_str_has_suffix(word, "_t"))
        return STYLE_TYPE;
    if (listed(CONSTANTS, word))
        return STYLE_LITERAL;
    if (reserved || listed(BUILTINS, word) || g_str_has_prefix(word, "cuda") ||
        g_str_has_prefix(word, "atomic"))
        return STYLE_BUILTIN;
    return STYLE_PLAIN;
}

static const char *after_word(const char *p)
{
    while (g_ascii_isalnum(*p) || *p == '_')
        p++;
    return p;
}

static const char *after_number(const char *p)
{
    for (p++;; p++) {
        bool sign = (*p == '+' || *p == '-') && strchr("eEpP", p[-1]);
        if (!g_ascii_isalnum(*p) && *p != '.' && *p != '\'' && !sign)
            return p;
    }
}

static const char *after_quoted(const char *p)
{
    char quote = *p++;
    while (*p && *p != quote && *p != '\n')
        p += *p == '\\' && p[1] ? 2 : 1;
    return *p == quote ? p + 1 : p;
}

// Returns the end of the token at `p`.
static const char *scan(const char *p, Style *style)
{
    *style = STYLE_COMMENT;
    if (p[0] == '/' && p[1] == '/')
        return p + strcspn(p, "\n");
    if (p[0] == '/' && p[1] == '*') {
        const char *close = strstr(p + 2, "*/");
        return close ? close + 2 : p + strlen(p);
    }
    *style = STYLE_LITERAL;
    if (*p == '"' || *p == '\'')
        return after_quoted(p);
    if (g_ascii_isdigit(*p))
        return after_number(p);
    *style = STYLE_DIRECTIVE;
    if (*p == '#')
        return after_word(p + 1);
    if (g_ascii_isalpha(*p) || *p == '_') {
        g_autofree char *word = g_strndup(p, (gsize)(after_word(p) - p));
        *style = style_of_word(word);
        return after_word(p);
    }
    *style = STYLE_PLAIN;
    do
        p++;
    while ((unsigned char)*p >= 0x80);
    return p;
}

Text *source_highlight(const Text *model, const char *source)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    Text *text = text_new_like(model, model->width);
    const char *p = g_str_has_prefix(source, BYTE_ORDER_MARK) ? source + strlen(BYTE_ORDER_MARK) : source;
    while (*p) {
        Style style;
        const char *end = scan(p, &style);
        if (end[-1] == '\r' && *end == '\n')
            end++;
        text_add_bytes(text, style, p, (size_t)(end - p));
        p = end;
    }
    text->open = false;
    return text;
}

int source_gutter_width(int last)
{
    int digits = 2;
    for (; last >= 100; last /= 10)
        digits++;
    return digits + 4;
}

void source_gutter(Text *text, Style style, int number, int width)
{
    if (number > 0)
        text_addf(text, style, "%*d ", width - 3, number);
    else
        text_repeat(text, STYLE_PLAIN, " ", width - 2);
    glyph_add(text, STYLE_FAINT, GLYPH_VERTICAL);
    text_add(text, STYLE_PLAIN, " ");
}

int source_indent(const Line *line)
{
    int indent = 0;
    for (guint i = 0; i < line->spans->len; i++) {
        const GString *chars = g_array_index(line->spans, Span, i).chars;
        size_t blanks = strspn(chars->str, " ");
        indent += (int)blanks;
        if (blanks < chars->len)
            break;
    }
    return indent;
}

void source_add_numbered(Text *text, const Line *line, Style style, int number, int gutter)
{
    int column = text_column(text);
    g_autoptr(Text) rows = text_new_like(text, text->width - column - gutter);
    int indent = source_indent(line);
    g_autoptr(Text) code = text_new_like(text, rows->width);
    text_add_slice(code, line, indent, line->width);
    text_end_line(code);
    indent = MIN(indent, rows->width / 2);
    text_pad_to(rows, indent);
    text_add_hanging(rows, text_line(code, 0), indent + CONTINUATION);
    for (int i = 0; i < text_height(rows); i++) {
        text_pad_to(text, column);
        source_gutter(text, style, i == 0 ? number : 0, gutter);
        text_add_slice(text, text_line(rows, i), 0, rows->width);
        text_end_line(text);
    }
}

void source_render(Text *text, const char *source)
{
    g_autoptr(Text) lines = source_highlight(text, source);
    int gutter = source_gutter_width(text_height(lines));
    for (int i = 0; i < text_height(lines); i++)
        source_add_numbered(text, text_line(lines, i), STYLE_FAINT, i + 1, gutter);
}

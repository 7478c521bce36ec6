#include "report/snippet.h"

#include "report/glyph.h"
#include "report/picture.h"
#include "report/source.h"

#include <string.h>

enum { SIDES = 2, MOST_SITES = 6, MOST_ROWS_OF_A_LINE = 4, CONTINUATION = 4, NARROWEST_LABEL = 24 };

typedef struct {
    int from, to;
} Range;

typedef struct {
    const Finding *finding;
    size_t first_site, site_count;
    const char *file;
    const Text *lines;
    int gutter;
    int dedent;
} Snippet;

Style snippet_style(size_t index)
{
    return index == 0 ? STYLE_FIRST : index == 1 ? STYLE_SECOND : STYLE_THIRD;
}

// The line's characters, up to a comment that ends it.
static char *code_of(const Line *line)
{
    GString *code = g_string_new(NULL);
    for (guint i = 0; i < line->spans->len; i++) {
        const Span *span = &g_array_index(line->spans, Span, i);
        if (span->style != STYLE_COMMENT || i + 1 < line->spans->len)
            g_string_append(code, span->chars->str);
    }
    return g_strchomp(g_string_free(code, FALSE));
}

static bool in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

// The next use of `name` with its subscripts, in bytes; empty if there is none.
static Range next_use(const char *code, int start, const char *name)
{
    size_t length = strlen(name);
    for (const char *p = strstr(code + start, name); p && length > 0; p = strstr(p + 1, name)) {
        const char *end = p + length;
        if ((p > code && in_word(p[-1])) || in_word(*end))
            continue;
        for (int depth = 0; *end == '[' || (depth > 0 && *end); end++)
            depth += (*end == '[') - (*end == ']');
        return (Range){(int)(p - code), (int)(end - code)};
    }
    return (Range){0, 0};
}

static bool is_assigned(const char *code, Range use)
{
    const char *after = code + use.to + strspn(code + use.to, " ");
    return after[0] == '=' && after[1] != '=';
}

// As in `x += 1`, which both reads and writes.
static bool is_updated(const char *code, Range use)
{
    return g_regex_match_simple("^ *(([-+*/%&|^]|<<|>>)=|\\+\\+|--)", code + use.to, 0, 0);
}

// The one use of `name` on this line that can be the access; empty where that is in doubt.
static Range find_access(const char *code, const char *name, const FindingParty *party)
{
    bool reads = party && party->action == PARTY_READS;
    bool writes = party && party->action == PARTY_WRITES;
    Range only = {0, 0}, fitting = {0, 0};
    int uses = 0, fits = 0;
    for (Range use = next_use(code, 0, name); use.to > 0; use = next_use(code, use.from + 1, name)) {
        only = use;
        uses++;
        if (is_updated(code, use) ? reads || writes : is_assigned(code, use) ? writes : reads) {
            fitting = use;
            fits++;
        }
    }
    if (fits == 1)
        return fitting;
    return uses == 1 && !(reads && is_assigned(code, only)) ? only : (Range){0, 0};
}

static int columns_before(const char *code, int offset)
{
    g_autofree char *before = g_strndup(code, (gsize)offset);
    return text_measure(before);
}

// The columns to underline for a site: its access, or else the whole statement.
static Range marked_columns(const Finding *finding, size_t index, const Line *line)
{
    g_autofree char *code = code_of(line);
    const FindingParty *party = index < finding->party_count ? &finding->parties[index] : NULL;
    bool same_site = party && picture_line(party->site) == finding->sites[index].line;
    const char *name = index < SIDES && finding->object ? finding->object->name : NULL;
    Range bytes = find_access(code, name ? name : "", same_site ? party : NULL);
    if (bytes.to == 0)
        bytes = (Range){(int)strspn(code, " "), (int)strlen(code)};
    int from = columns_before(code, bytes.from);
    return (Range){from, MAX(columns_before(code, bytes.to), from + 1)};
}

static bool site_is_at(const Snippet *snippet, size_t index, int number)
{
    const FindingSite *site = &snippet->finding->sites[index];
    return index >= snippet->first_site && site->line == number && g_strcmp0(site->file, snippet->file) == 0;
}

static void add_label(Text *text, const Snippet *snippet, Style style, const char *label, int start)
{
    if (!label) {
        text_end_line(text);
        return;
    }
    int length = text_measure(label);
    bool beside = text->width - text_column(text) - 1 >= MIN(length, 2 * NARROWEST_LABEL);
    int column = beside ? text_column(text) + 1 : MAX(MIN(start, text->width - length), snippet->gutter);
    g_autoptr(Text) rows = text_new_like(text, text->width - column);
    text_paragraph(rows, style, label);
    for (int i = 0; i < text_height(rows); i++) {
        if (i > 0 || !beside) {
            text_end_line(text);
            source_gutter(text, STYLE_FAINT, 0, snippet->gutter);
        }
        text_pad_to(text, column);
        text_add_slice(text, text_line(rows, i), 0, rows->width);
    }
    text_end_line(text);
}

// Underlines what `row`, drawn at `column`, holds of each site on the line.
static void add_marks(Text *text, const Snippet *snippet, int number, Range row, int column, bool last_row)
{
    const Line *line = text_line(snippet->lines, number - 1);
    for (size_t i = 0; i < snippet->site_count; i++) {
        if (!site_is_at(snippet, i, number))
            continue;
        Range mark = marked_columns(snippet->finding, i, line);
        if (mark.to <= row.from || (mark.from >= row.to && !last_row))
            continue;
        int from = CLAMP(mark.from, row.from, MAX(row.to - 1, row.from));
        source_gutter(text, STYLE_FAINT, 0, snippet->gutter);
        text_pad_to(text, column + from - row.from);
        text_repeat(text, snippet_style(i),
                    i == 0   ? "^"
                    : i == 1 ? "~"
                             : "-",
                    MAX(MIN(mark.to, row.to) - from, 1));
        bool ends_here = mark.to <= row.to || last_row;
        add_label(text, snippet, snippet_style(i), ends_here ? snippet->finding->sites[i].label : NULL,
                  column + from - row.from);
    }
}

// Where a row that starts at `from` ends: after its last space, if the line goes on.
static int row_end(const Text *model, const Line *line, int from, int room)
{
    if (line->width - from <= room)
        return line->width;
    g_autoptr(Text) row = text_new_like(model, room);
    text_add_slice(row, line, from, room);
    g_autofree char *chars = text_to_string(row, false);
    const char *space = strrchr(chars, ' ');
    int columns = space ? columns_before(chars, (int)(space - chars) + 1) : 0;
    return from + (columns > room / 2 ? columns : room);
}

static void add_marked_line(Text *text, const Snippet *snippet, int number)
{
    const Line *line = text_line(snippet->lines, number - 1);
    g_autofree char *code = code_of(line);
    int code_width = text_measure(code);
    Range row = {snippet->dedent, 0};
    for (int i = 0;; i++, row.from = row.to) {
        int column = snippet->gutter + (i > 0 ? CONTINUATION : 0);
        int room = MAX(text->width - column, 1);
        bool last = i + 1 == MOST_ROWS_OF_A_LINE || code_width - row.from <= room;
        row.to = last ? MIN(line->width, row.from + room) : row_end(text, line, row.from, room);
        g_autoptr(Text) rest = text_new_like(text, room);
        text_add_slice(rest, line, row.from, last ? room + 1 : row.to - row.from);
        text_end_line(rest);
        source_gutter(text, STYLE_STRONG, i == 0 ? number : 0, snippet->gutter);
        text_pad_to(text, column);
        text_add_clipped(text, text_line(rest, 0), room);
        text_end_line(text);
        add_marks(text, snippet, number, row, column, last);
        if (last)
            return;
    }
}

static void add_code(Text *text, const Line *line, int dedent, int count)
{
    g_autoptr(Text) code = text_new_like(text, count);
    text_add_slice(code, line, dedent, count + 1);
    text_end_line(code);
    text_add_clipped(text, text_line(code, 0), count);
}

static int distance_to_site(const Snippet *snippet, int number)
{
    int nearest = G_MAXINT / 4;
    for (size_t i = 0; i < snippet->site_count; i++) {
        int line = snippet->finding->sites[i].line;
        if (line > 0 && site_is_at(snippet, i, line))
            nearest = (int)MIN(nearest, ABS((gint64)line - number));
    }
    return nearest;
}

// A single line between two shown ones takes no more room than the mark for its absence.
static bool is_shown(const Snippet *snippet, int number, int context)
{
    return distance_to_site(snippet, number) <= context ||
           (distance_to_site(snippet, number - 1) <= context &&
            distance_to_site(snippet, number + 1) <= context);
}

static int common_indent(const Snippet *snippet, int context)
{
    int indent = G_MAXINT;
    for (int number = 1; number <= text_height(snippet->lines); number++) {
        const Line *line = text_line(snippet->lines, number - 1);
        if (is_shown(snippet, number, context) && source_indent(line) < line->width)
            indent = MIN(indent, source_indent(line));
    }
    return indent == G_MAXINT ? 0 : indent;
}

static void add_lines(Text *text, Snippet *snippet, int context)
{
    snippet->dedent = common_indent(snippet, context);
    int previous = 0;
    for (int number = 1; number <= text_height(snippet->lines); number++) {
        bool at_edge = !is_shown(snippet, number - 1, context) || !is_shown(snippet, number + 1, context);
        bool blank =
            text_line(snippet->lines, number - 1)->width == 0 && distance_to_site(snippet, number) > 0;
        if (!is_shown(snippet, number, context) || (blank && at_edge))
            continue;
        if (previous > 0 && number > previous + 1) {
            text_pad_to(text, snippet->gutter - 2);
            text_addf(text, STYLE_FAINT, "%s\n", glyph(text, GLYPH_DOTTED));
        }
        previous = number;
        if (distance_to_site(snippet, number) == 0) {
            add_marked_line(text, snippet, number);
            continue;
        }
        source_gutter(text, STYLE_FAINT, number, snippet->gutter);
        add_code(text, text_line(snippet->lines, number - 1), snippet->dedent, text->width - snippet->gutter);
        text_end_line(text);
    }
}

// Among the first `count` sites; G_MAXINT after the last.
static int next_site_line(const Snippet *snippet, size_t count, int after)
{
    int next = G_MAXINT;
    for (size_t i = 0; i < MIN(count, snippet->site_count); i++) {
        int line = snippet->finding->sites[i].line;
        if (line > after && site_is_at(snippet, i, line))
            next = MIN(next, line);
    }
    return next;
}

static void add_location(Text *text, const Snippet *snippet)
{
    g_autoptr(Text) places = text_new_like(text, text->width);
    size_t count = next_site_line(snippet, SIDES, -1) == G_MAXINT ? MOST_SITES : SIDES;
    for (int line = next_site_line(snippet, count, -1); line != G_MAXINT;
         line = next_site_line(snippet, count, line)) {
        text_add(places, STYLE_FAINT, places->open ? ", " : "");
        text_addf(places, STYLE_PLAIN, "%s:%d", snippet->file, line);
    }
    text_end_line(places);
    text_pad_to(text, snippet->gutter - 4);
    text_add(text, STYLE_FAINT, "--> ");
    text_add_wrapped(text, text_line(places, 0));
}

// Where a file's text is not to hand, its labels are still worth reading.
static void add_bare_labels(Text *text, const Snippet *snippet)
{
    for (size_t i = 0; i < snippet->site_count; i++) {
        const FindingSite *site = &snippet->finding->sites[i];
        bool drawn = site->line > 0 && site->line <= text_height(snippet->lines);
        if (drawn || !site->label || !site_is_at(snippet, i, site->line))
            continue;
        source_gutter(text, STYLE_STRONG, site->line, snippet->gutter);
        text_paragraph(text, snippet_style(i), site->label);
    }
}

static Text *highlight_file(const Text *model, const Verdict *verdict, const char *file)
{
    const char *source = file ? verdict_source(verdict, file) : NULL;
    return source_highlight(model, source ? source : "");
}

int snippet_gutter(const Finding *finding, int context)
{
    int last = 0;
    for (size_t i = 0; i < finding->site_count; i++)
        last = MAX(last, MIN(finding->sites[i].line, G_MAXINT / 4));
    return source_gutter_width(last + context);
}

void snippet_render(Text *text, const Verdict *verdict, const Finding *finding, SiteChoice choice,
                    int context)
{
    Snippet snippet = {
        .finding = finding,
        .first_site = choice == SITES_CIRCUMSTANCES ? SIDES : 0,
        .site_count = MIN(finding->site_count, choice == SITES_SIDES ? SIDES : MOST_SITES),
        .gutter = snippet_gutter(finding, context),
    };
    for (size_t i = snippet.first_site; i < snippet.site_count; i++) {
        snippet.file = finding->sites[i].file;
        bool seen = false;
        for (size_t j = 0; j < i; j++)
            seen |= site_is_at(&snippet, j, finding->sites[j].line);
        if (seen)
            continue;
        g_autoptr(Text) lines = highlight_file(text, verdict, snippet.file);
        snippet.lines = lines;
        add_location(text, &snippet);
        add_lines(text, &snippet, context);
        add_bare_labels(text, &snippet);
    }
}

void snippet_add_statement(Text *text, const Verdict *verdict, const char *file, int line, int count)
{
    g_autoptr(Text) lines = highlight_file(text, verdict, file);
    if (line < 1 || line > text_height(lines))
        return;
    const Line *statement = text_line(lines, line - 1);
    add_code(text, statement, source_indent(statement), count);
}

void snippet_render_brief(Text *text, const Verdict *verdict, const Finding *finding)
{
    size_t count = MIN(finding->site_count, SIDES);
    const FindingSite *sites = finding->sites;
    bool one_file = count == 2 && g_strcmp0(sites[0].file, sites[1].file) == 0;
    if (one_file && sites[0].line == sites[1].line)
        count = 1;
    for (size_t row = 0; row < count; row++) {
        size_t i = one_file && sites[0].line > sites[1].line ? 1 - row : row;
        const FindingSite *site = &sites[i];
        source_gutter(text, snippet_style(i), site->line, snippet_gutter(finding, 0));
        snippet_add_statement(text, verdict, site->file, site->line, text->width - text_column(text));
        text_end_line(text);
    }
}

#include "report/markdown.h"

#include "report/glyph.h"
#include "report/source.h"

#include <md4c.h>
#include <string.h>

enum { PROSE_WIDTH = 96, CELL_GAP = 2, NARROWEST_CELL = 6 };

// A quotation or a list item is rendered into a narrower text, which then joins its parent.
typedef struct {
    Text *text;
    bool numbered; // of the list that is open in this text
    bool tight;
    unsigned number;
} Container;

typedef struct {
    GArray *containers; // of Container, innermost last
    GArray *styles;     // of Style, innermost last
    Text *run;          // the unwrapped words of the paragraph, heading or cell in hand
    GString *code;      // inside a code block
    GPtrArray *cells;   // of Text, inside a table
} Renderer;

static Container *container(const Renderer *renderer)
{
    return &g_array_index(renderer->containers, Container, renderer->containers->len - 1);
}

static Style current_style(const Renderer *renderer)
{
    return g_array_index(renderer->styles, Style, renderer->styles->len - 1);
}

static void push_style(Renderer *renderer, Style style)
{
    g_array_append_val(renderer->styles, style);
}

static void pop_style(Renderer *renderer)
{
    g_array_set_size(renderer->styles, renderer->styles->len - 1);
}

static Text *take_run(Renderer *renderer)
{
    Text *run = renderer->run;
    renderer->run = text_new_like(run, run->width);
    return run;
}

static void add_lines_wrapped(Text *text, const Text *lines)
{
    for (int i = 0; i < text_height(lines); i++)
        text_add_wrapped(text, text_line(lines, i));
}

static void flush_run(Renderer *renderer)
{
    g_autoptr(Text) run = take_run(renderer);
    add_lines_wrapped(container(renderer)->text, run);
}

static void push_container(Renderer *renderer, int indent)
{
    const Text *parent = container(renderer)->text;
    Container inner = {.text = text_new_like(parent, parent->width - indent)};
    g_array_append_val(renderer->containers, inner);
}

static Text *pop_container(Renderer *renderer)
{
    flush_run(renderer);
    Text *text = container(renderer)->text;
    g_array_set_size(renderer->containers, renderer->containers->len - 1);
    return text;
}

static char *item_marker(const Container *list)
{
    return list->numbered ? g_strdup_printf(" %u. ", list->number)
                          : g_strdup_printf(" %s ", glyph(list->text, GLYPH_BULLET));
}

static void enter_item(Renderer *renderer)
{
    g_autofree char *marker = item_marker(container(renderer));
    push_container(renderer, text_measure(marker));
}

static void leave_item(Renderer *renderer)
{
    g_autoptr(Text) item = pop_container(renderer);
    Container *list = container(renderer);
    g_autofree char *marker = item_marker(list);
    if (!list->tight)
        text_gap(list->text);
    text_add(list->text, STYLE_KEY, marker);
    text_append(list->text, item);
    list->text->open = false;
    list->number++;
}

static void leave_quote(Renderer *renderer)
{
    g_autoptr(Text) quote = pop_container(renderer);
    Text *text = container(renderer)->text;
    for (int i = 0; i < text_height(quote); i++) {
        text_addf(text, STYLE_FAINT, "%s ", glyph(text, GLYPH_VERTICAL));
        text_add_wrapped(text, text_line(quote, i));
    }
}

static bool is_cuda(const MD_ATTRIBUTE *language)
{
    static const char *const NAMES[] = {"", "c", "c++", "cpp", "cu", "cuda", NULL};
    g_autofree char *name = g_ascii_strdown(language->size ? language->text : "", language->size);
    return g_strv_contains(NAMES, name);
}

static void leave_code(Renderer *renderer, const MD_BLOCK_CODE_DETAIL *detail)
{
    Text *text = container(renderer)->text;
    g_autofree char *code = g_string_free(g_steal_pointer(&renderer->code), FALSE);
    bool cuda = is_cuda(&detail->lang);
    g_autoptr(Text) lines = cuda ? source_highlight(text, code) : text_new_like(text, text->width);
    if (!cuda)
        text_add(lines, STYLE_PLAIN, code);
    for (int i = 0; i < text_height(lines); i++)
        source_add_numbered(text, text_line(lines, i), STYLE_FAINT, 0, 3);
}

// Narrows the widest column until the table fits.
static int *column_widths(const GPtrArray *cells, guint columns, int room)
{
    int *widths = g_new0(int, columns);
    int total = CELL_GAP * ((int)columns - 1);
    for (guint c = 0; c < columns; c++) {
        for (guint i = c; i < cells->len; i += columns)
            widths[c] = MAX(widths[c], MIN(text_widest(cells->pdata[i]), room));
        total += widths[c];
    }
    for (; total > room; total--) {
        guint widest = 0;
        for (guint c = 1; c < columns; c++)
            widest = widths[c] > widths[widest] ? c : widest;
        if (widths[widest] <= NARROWEST_CELL)
            break;
        widths[widest]--;
    }
    return widths;
}

static void add_table_row(Text *text, Text **cells, const int *widths, guint columns)
{
    g_autoptr(Text) row = text_new_like(text, text->width);
    int column = 0;
    for (guint c = 0; c < columns; c++) {
        g_autoptr(Text) cell = text_new_like(text, widths[c]);
        add_lines_wrapped(cell, cells[c]);
        g_autoptr(Text) before = row;
        row = text_new_like(text, text->width);
        text_beside(row, before, cell, column);
        column += widths[c] + CELL_GAP;
    }
    text_append(text, row);
}

static void leave_table(Renderer *renderer, guint columns)
{
    Text *text = container(renderer)->text;
    if (columns == 0)
        return;
    g_autofree int *widths = column_widths(renderer->cells, columns, text->width);
    for (guint i = 0; i + columns <= renderer->cells->len; i += columns) {
        add_table_row(text, (Text **)renderer->cells->pdata + i, widths, columns);
        for (guint c = 0; i == 0 && c < columns; c++) {
            text_repeat(text, STYLE_FAINT, glyph(text, GLYPH_HORIZONTAL), widths[c]);
            text_add(text, STYLE_PLAIN, c + 1 < columns ? "  " : "\n");
        }
    }
    g_ptr_array_set_size(renderer->cells, 0);
}

static void enter_list(Renderer *renderer, bool numbered, bool tight, unsigned first)
{
    flush_run(renderer);
    Container *list = container(renderer);
    *list = (Container){list->text, numbered, tight, first};
    if (renderer->containers->len == 1)
        text_gap(list->text);
}

static void start_block(Renderer *renderer)
{
    flush_run(renderer);
    text_gap(container(renderer)->text);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    Renderer *renderer = data;
    const MD_BLOCK_OL_DETAIL *numbered = detail;
    switch (type) {
    case MD_BLOCK_UL:
        enter_list(renderer, false, ((const MD_BLOCK_UL_DETAIL *)detail)->is_tight, 0);
        break;
    case MD_BLOCK_OL:
        enter_list(renderer, true, numbered->is_tight, numbered->start);
        break;
    case MD_BLOCK_LI:
        enter_item(renderer);
        break;
    case MD_BLOCK_QUOTE:
        start_block(renderer);
        push_container(renderer, 2);
        break;
    case MD_BLOCK_CODE:
        start_block(renderer);
        renderer->code = g_string_new(NULL);
        break;
    case MD_BLOCK_H:
        start_block(renderer);
        push_style(renderer, STYLE_HEADING);
        break;
    case MD_BLOCK_TH:
        push_style(renderer, STYLE_STRONG);
        break;
    case MD_BLOCK_P:
    case MD_BLOCK_HR:
    case MD_BLOCK_TABLE:
        start_block(renderer);
        break;
    default:
        break;
    }
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    Renderer *renderer = data;
    Text *text = container(renderer)->text;
    if (type == MD_BLOCK_H || type == MD_BLOCK_TH)
        pop_style(renderer);
    switch (type) {
    case MD_BLOCK_LI:
        leave_item(renderer);
        break;
    case MD_BLOCK_QUOTE:
        leave_quote(renderer);
        break;
    case MD_BLOCK_CODE:
        leave_code(renderer, detail);
        break;
    case MD_BLOCK_HR:
        text_repeat(text, STYLE_FAINT, glyph(text, GLYPH_HORIZONTAL), text->width);
        break;
    case MD_BLOCK_TH:
    case MD_BLOCK_TD:
        g_ptr_array_add(renderer->cells, take_run(renderer));
        break;
    case MD_BLOCK_TABLE:
        leave_table(renderer, ((const MD_BLOCK_TABLE_DETAIL *)detail)->col_count);
        break;
    default:
        flush_run(renderer);
    }
    return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail G_GNUC_UNUSED, void *data)
{
    Style style = type == MD_SPAN_EM       ? STYLE_EMPHASIS
                  : type == MD_SPAN_STRONG ? STYLE_STRONG
                  : type == MD_SPAN_CODE   ? STYLE_CODE
                  : type == MD_SPAN_A      ? STYLE_LINK
                                           : current_style(data);
    push_style(data, style);
    return 0;
}

// A terminal cannot be relied on to follow a link, so a web address is written out after its words.
static void add_address(Renderer *renderer, const MD_ATTRIBUTE *target)
{
    g_autofree char *address = g_strndup(target->size ? target->text : "", target->size);
    g_autofree char *so_far = text_to_string(renderer->run, false);
    if (strstr(address, "://") && !g_str_has_suffix(g_strchomp(so_far), address))
        text_addf(renderer->run, STYLE_FAINT, " (%s)", address);
}

static int leave_span(MD_SPANTYPE type, void *detail, void *data)
{
    if (type == MD_SPAN_A)
        add_address(data, &((const MD_SPAN_A_DETAIL *)detail)->href);
    pop_style(data);
    return 0;
}

static void add_entity(Renderer *renderer, const char *entity, size_t size)
{
    g_autofree char *name = g_strndup(entity, size);
    static const char *const ENTITIES[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", "\""}, {"&nbsp;", " "}, {"&times;", "×"},
    };
    const char *shown = name;
    for (size_t i = 0; i < G_N_ELEMENTS(ENTITIES); i++)
        shown = g_str_equal(name, ENTITIES[i][0]) ? ENTITIES[i][1] : shown;
    text_add(renderer->run, current_style(renderer), shown);
}

static int add_characters(MD_TEXTTYPE type, const MD_CHAR *chars, MD_SIZE size, void *data)
{
    Renderer *renderer = data;
    if (renderer->code)
        g_string_append_len(renderer->code, chars, size);
    else if (type == MD_TEXT_SOFTBR)
        text_add(renderer->run, current_style(renderer), " ");
    else if (type == MD_TEXT_ENTITY)
        add_entity(renderer, chars, size);
    else
        text_add_bytes(renderer->run, current_style(renderer), chars, size);
    return 0;
}

void markdown_render(Text *text, const char *markdown)
{
    // No HTML: in prose about CUDA, <<<blocks, threads>>> and cuda::atomic<int> are meant as written.
    static const MD_PARSER PARSER = {
        .flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
        .enter_block = enter_block,
        .leave_block = leave_block,
        .enter_span = enter_span,
        .leave_span = leave_span,
        .text = add_characters,
    };
    if (!markdown)
        return;
    g_autoptr(Text) page = text_new_like(text, MIN(text->width - text_column(text), PROSE_WIDTH));
    g_autoptr(GArray) containers = g_array_new(FALSE, FALSE, sizeof(Container));
    g_autoptr(GArray) styles = g_array_new(FALSE, FALSE, sizeof(Style));
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)text_free);
    Renderer renderer = {containers, styles, text_new_like(page, page->width), NULL, cells};
    Container outermost = {.text = page};
    g_array_append_val(containers, outermost);
    push_style(&renderer, STYLE_PLAIN);

    md_parse(markdown, (MD_SIZE)strlen(markdown), &PARSER, &renderer);
    text_append(text, page);
    text_free(renderer.run);
}

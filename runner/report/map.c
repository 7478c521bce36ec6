// The map of a block or warp: one mark for each thread.
#include "report/glyph.h"
#include "report/picture.h"
#include "report/snippet.h"

#include <string.h>

enum { WARP = 32, MOST_CELLS = 4096, LABEL_WIDTH = 6, RULER_STEP = 4, SHORTEST_FOLD = 4, LEGEND_WIDTH = 30 };

typedef struct {
    const Finding *finding;
    const MapLegend *legend;
    size_t legend_count;
    const char *cells;
    int count;
    int width; // cells in a row
    int pitch; // columns for each
} Map;

static bool party_does(const Finding *finding, size_t party, char initial)
{
    static const char INITIALS[] = {[PARTY_READS] = 'r', [PARTY_WRITES] = 'w', [PARTY_ATOMIC] = 'a'};
    return party < finding->party_count &&
           INITIALS[finding->parties[party].action] == g_ascii_tolower(initial);
}

// A mark has the style of its site: found by its line or, where both sites have that line, by its initial.
static Style entry_style(const Map *map, size_t index)
{
    const Finding *finding = map->finding;
    int line = map->legend[index].line;
    char mark = map->legend[index].mark;
    if (finding->site_count == 0 || line == 0)
        return finding->site_count == 0 ? snippet_style(index) : STYLE_THIRD;
    for (size_t i = 0; i < finding->site_count; i++) {
        bool shared = i == 0 && finding->site_count > 1 && finding->sites[1].line == line;
        if (shared && party_does(finding, 1, mark) && !party_does(finding, 0, mark))
            continue;
        if (finding->sites[i].line == line)
            return snippet_style(i);
    }
    return STYLE_THIRD;
}

static void add_mark(Text *text, const Map *map, char mark)
{
    Style style = STYLE_PLAIN;
    for (size_t i = 0; i < map->legend_count; i++)
        if (map->legend[i].mark == mark)
            style = entry_style(map, i);
    if (mark == '.')
        glyph_add(text, STYLE_FAINT, GLYPH_DOT);
    else
        text_add_bytes(text, style, g_ascii_isprint(mark) ? &mark : "?", 1);
}

static void add_ruler(Text *text, const Map *map)
{
    int step = map->width <= 10 && map->pitch > 1 ? 1 : RULER_STEP;
    for (int i = 0; i < map->width; i += step) {
        text_pad_to(text, LABEL_WIDTH + i * map->pitch);
        text_addf(text, STYLE_FAINT, "%d", i);
    }
    text_end_line(text);
}

static int rows_like(const Map *map, int start)
{
    int end = start + map->width;
    while (end + map->width <= map->count &&
           !memcmp(map->cells + start, map->cells + end, (size_t)map->width))
        end += map->width;
    return (end - start) / map->width;
}

static void add_grid(Text *text, const Map *map)
{
    add_ruler(text, map);
    for (int start = 0; start < map->count;) {
        text_addf(text, STYLE_FAINT, "%*d", LABEL_WIDTH - 2, start);
        for (int i = 0; i < map->width && start + i < map->count; i++) {
            text_pad_to(text, LABEL_WIDTH + i * map->pitch);
            add_mark(text, map, map->cells[start + i]);
        }
        text_end_line(text);
        int alike = rows_like(map, start);
        if (alike >= SHORTEST_FOLD)
            text_addf(text, STYLE_FAINT, "%*s%s  %d more such rows\n", LABEL_WIDTH - 3, "",
                      glyph(text, GLYPH_DOTTED), alike - 2);
        start += map->width * (alike >= SHORTEST_FOLD ? alike - 1 : 1);
    }
}

static void add_legend(Text *text, const Map *map)
{
    for (size_t i = 0; i < map->legend_count; i++) {
        const MapLegend *entry = &map->legend[i];
        char mark = entry->mark;
        int count = 0;
        for (int cell = 0; cell < map->count; cell++)
            count += map->cells[cell] == mark;
        if (count == 0)
            continue;
        g_autoptr(Text) words = text_new_like(text, text->width);
        text_add(words, STYLE_PLAIN, entry->label);
        if (entry->line)
            text_addf(words, STYLE_PLAIN, ", line %d", entry->line);
        if (count > 1)
            text_addf(words, STYLE_FAINT, " (%d)", count);
        text_end_line(words);
        add_mark(text, map, mark);
        text_add(text, STYLE_PLAIN, "  ");
        text_add_wrapped(text, text_line(words, 0));
    }
}

void picture_map(Text *text, const Finding *finding)
{
    if (!finding->map)
        return;
    Map map = {.finding = finding,
               .legend = finding->map->legend,
               .legend_count = finding->map->legend_count,
               .cells = finding->map->cells};
    map.count = (int)strnlen(map.cells, MOST_CELLS);
    if (map.count == 0)
        return;
    int room = MAX(text->width - LABEL_WIDTH, 1);
    map.width = CLAMP(finding->map->width, 0, map.count);
    if (map.width == 0 || map.width > room)
        map.width = MIN(WARP, 1 << g_bit_nth_msf((gulong)room, -1));
    map.pitch = 2 * map.width <= room ? 2 : 1;

    glyph_heading(text, "Map");
    text_paragraph(text, STYLE_PLAIN, finding->map->title);
    g_autoptr(Text) grid = text_new_like(text, text->width);
    add_grid(grid, &map);
    int column = text_widest(grid) + 4;
    bool beside = text->width - column >= LEGEND_WIDTH;
    g_autoptr(Text) legend = text_new_like(text, text->width - (beside ? column : LABEL_WIDTH));
    if (beside)
        text_end_line(legend);
    add_legend(legend, &map);
    if (beside) {
        text_beside(text, grid, legend, column);
    } else {
        text_append(text, grid);
        text_pad_to(text, LABEL_WIDTH);
        text_append(text, legend);
        text->open = false;
    }
}

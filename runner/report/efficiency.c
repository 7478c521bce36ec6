#include "report/efficiency.h"

#include "finding/warp_access.h"
#include "judge/subject/goals.h"
#include "report/glyph.h"
#include "report/snippet.h"

enum { MOST_ROWS = 8, NUMBER_WIDTH = 10, SECTOR_WORDS = SECTOR_BYTES / BANK_BYTES };

static int by_place(gconstpointer a, gconstpointer b)
{
    const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
    int order = g_strcmp0(json_text_at(first, "file"), json_text_at(second, "file"));
    return order ? order : (int)(json_integer_at(first, "line") - json_integer_at(second, "line"));
}

static void add_number(Text *text, json_int_t number, Style style)
{
    text_addf(text, style, " %*" JSON_INTEGER_FORMAT, NUMBER_WIDTH, number);
}

// `costs` are those of one line.
static void add_line(Text *text, const Verdict *verdict, json_t *const *costs, size_t count)
{
    for (const char *const *measure = efficiency_measures; *measure; measure++) {
        const json_t *cost = NULL;
        for (size_t i = 0; i < count; i++)
            cost = g_strcmp0(json_text_at(costs[i], "measure"), *measure) == 0 ? costs[i] : cost;
        if (cost)
            add_number(text, json_integer_at(cost, "total"),
                       json_integer_at(cost, "excess") ? STYLE_NOTE : STYLE_PLAIN);
        else
            text_repeat(text, STYLE_PLAIN, " ", NUMBER_WIDTH + 1);
    }
    int line = (int)json_integer_at(*costs, "line");
    text_addf(text, STYLE_FAINT, " %5d %s ", line, glyph(text, GLYPH_VERTICAL));
    snippet_add_statement(text, verdict, json_text_at(*costs, "file"), line, text->width - text_column(text));
    text_end_line(text);
}

static void add_lines(Text *text, const Verdict *verdict)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(verdict->efficiency); i++)
        if (json_text_at(json_array_get(verdict->efficiency, i), "file"))
            g_ptr_array_add(sorted, json_array_get(verdict->efficiency, i));
    g_ptr_array_sort(sorted, by_place);
    json_t *const *costs = (json_t *const *)sorted->pdata;
    for (guint first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && by_place(&costs[first], &costs[end]) == 0)
            end++;
        const char *file = json_text_at(costs[first], "file");
        if (first == 0 || !g_str_equal(file, json_text_at(costs[first - 1], "file"))) {
            text_pad_to(text, 3 * (NUMBER_WIDTH + 1) + 3);
            text_addf(text, STYLE_STRONG, "%s\n", file);
        }
        add_line(text, verdict, costs + first, end - first);
    }
}

void report_efficiency(Text *text, const Verdict *verdict)
{
    if (!verdict->efficiency)
        return;
    glyph_heading(text, verdict->cases > 1 ? "Efficiency, in the first case" : "Efficiency");
    text_addf(text, STYLE_FAINT, " %*s %*s %*s\n", NUMBER_WIDTH, "bank", NUMBER_WIDTH, "global", NUMBER_WIDTH,
              "divergent");
    text_addf(text, STYLE_FAINT, " %*s %*s %*s\n", NUMBER_WIDTH, "conflicts", NUMBER_WIDTH, "sectors",
              NUMBER_WIDTH, "branches");
    add_lines(text, verdict);
    for (const char *const *measure = efficiency_measures; *measure; measure++)
        add_number(text, json_integer_at(verdict->measures, *measure), STYLE_STRONG);
    text_add(text, STYLE_STRONG, "   in total\n");
}

// A stored verdict may hold any numbers; these are safe to compute with.
static WarpAccess warp_access_of(const FindingWarpAccess *example)
{
    WarpAccess access = {.size = (uint64_t)CLAMP(example->size, 1, WIDEST_LANE_BYTES)};
    for (size_t i = 0; i < MIN(example->lane_count, example->offset_count); i++) {
        unsigned lane = (unsigned)example->lanes[i] % WARP_LANES;
        access.lanes |= 1U << lane;
        access.offsets[lane] = (uint64_t)CLAMP(example->offsets[i], 0, G_MAXINT64 / 2);
    }
    return access;
}

// The first of `lanes` that accesses that word, or -1.
static int lane_on_word(const WarpAccess *access, uint32_t lanes, uint64_t word)
{
    for (int lane = 0; lane < WARP_LANES; lane++)
        if (lanes >> lane & 1 && access->offsets[lane] / BANK_BYTES <= word &&
            word <= (access->offsets[lane] + access->size - 1) / BANK_BYTES)
            return lane;
    return -1;
}

// Of the lanes whose word starts in that bank, the first for each word.
static uint32_t lanes_in_bank(const WarpAccess *access, uint32_t lanes, unsigned bank)
{
    uint32_t found = 0;
    for (int lane = 0; lane < WARP_LANES; lane++) {
        uint64_t word = access->offsets[lane] / BANK_BYTES;
        if (word % BANK_COUNT == bank && lane_on_word(access, lanes, word) == lane)
            found |= 1U << lane;
    }
    return found;
}

// Gives the passes that these lanes need.
static int add_banks(Text *text, const WarpAccess *access, uint32_t lanes)
{
    int rows = 0, passes = 0;
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        uint32_t found = lanes_in_bank(access, lanes, bank);
        passes = MAX(passes, __builtin_popcount(found));
        if (!found || rows++ >= MOST_ROWS)
            continue;
        g_autoptr(GString) list = g_string_new(found & (found - 1) ? "lanes" : "lane");
        for (int lane = 0; lane < WARP_LANES; lane++)
            if (found >> lane & 1)
                g_string_append_printf(list, " %d", lane);
        text_addf(text, STYLE_FAINT, "  bank %2u %s ", bank, glyph(text, GLYPH_VERTICAL));
        text_paragraph(text, found & (found - 1) ? STYLE_FAIL : STYLE_PLAIN, list->str);
    }
    if (rows > MOST_ROWS)
        text_addf(text, STYLE_FAINT, "  and %d more banks\n", rows - MOST_ROWS);
    return passes;
}

static void picture_banks(Text *text, const WarpAccess *access)
{
    unsigned together = warp_access_lanes_together(access->size);
    int passes = 0;
    for (unsigned first = 0; first < WARP_LANES && passes < 2; first += together) {
        g_autoptr(Text) banks = text_new_like(text, text->width);
        passes = add_banks(banks, access, access->lanes & UINT32_MAX >> (WARP_LANES - together) << first);
        if (passes < 2)
            continue;
        if (together < WARP_LANES)
            text_paragraphf(text, STYLE_PLAIN,
                            "Accesses of %d bytes go %u lanes at a time. These are lanes %u to %u.",
                            (int)access->size, together, first, first + together - 1);
        text_append(text, banks);
        text_paragraphf(
            text, STYLE_FAINT,
            "The lanes in a row need different words from one bank, which gives one word in each "
            "pass. So this takes %d passes instead of 1. Banks are counted from the start of the array.",
            passes);
    }
}

// The lowest sector from `least` on that the access touches, or UINT64_MAX.
static uint64_t next_sector(const WarpAccess *access, uint64_t least)
{
    uint64_t next = UINT64_MAX;
    for (int lane = 0; lane < WARP_LANES; lane++)
        if (access->lanes >> lane & 1 && access->offsets[lane] / SECTOR_BYTES >= least)
            next = MIN(next, access->offsets[lane] / SECTOR_BYTES);
    return next;
}

static void add_sector(Text *text, const WarpAccess *access, uint64_t sector)
{
    text_addf(text, STYLE_FAINT, "  byte %8" G_GUINT64_FORMAT " %s", sector * SECTOR_BYTES,
              glyph(text, GLYPH_VERTICAL));
    for (uint64_t word = sector * SECTOR_WORDS; word < (sector + 1) * SECTOR_WORDS; word++) {
        int lane = lane_on_word(access, access->lanes, word);
        if (lane < 0)
            text_addf(text, STYLE_FAINT, "  %s", glyph(text, GLYPH_DOT));
        else
            text_addf(text, STYLE_FIRST, " %2d", lane);
    }
    text_addf(text, STYLE_FAINT, " %s\n", glyph(text, GLYPH_VERTICAL));
}

static void picture_sectors(Text *text, const WarpAccess *access)
{
    int rows = 0;
    for (uint64_t sector = 0; (sector = next_sector(access, sector)) != UINT64_MAX; sector++)
        if (rows++ < MOST_ROWS)
            add_sector(text, access, sector);
    if (rows > MOST_ROWS)
        text_addf(text, STYLE_FAINT, "  and %d more sectors\n", rows - MOST_ROWS);
    text_paragraphf(
        text, STYLE_FAINT,
        "Each row is a sector of 32 bytes, with the first lane that uses each word. The GPU moves whole "
        "sectors, and this access needs %d.",
        rows);
}

void picture_warp_access(Text *text, const Finding *finding)
{
    const FindingWarpAccess *example = finding->warp_access;
    if (!example || finding->site_count == 0)
        return;
    WarpAccess access = warp_access_of(example);
    text_gap(text);
    text_paragraphf(text, STYLE_STRONG, "One warp %s %s memory on line %d",
                    example->writes ? "writes" : "reads", example->is_shared ? "shared" : "global",
                    finding->sites->line);
    (example->is_shared ? picture_banks : picture_sectors)(text, &access);
}

// The timeline of two racing threads.
#include "report/glyph.h"
#include "report/picture.h"
#include "report/snippet.h"

enum { WIDEST_COLUMN = 56 };

typedef struct {
    const Verdict *verdict;
    const Finding *finding;
    int column; // of the second thread's rail
} Timeline;

static const char *const VERBS[] = {
    [PARTY_READS] = "reads", [PARTY_WRITES] = "writes", [PARTY_ATOMIC] = "atomically accesses"};

static void add_rails(Text *text, const Timeline *timeline)
{
    glyph_add(text, STYLE_FAINT, GLYPH_VERTICAL);
    text_pad_to(text, timeline->column);
    glyph_add(text, STYLE_FAINT, GLYPH_VERTICAL);
    text_end_line(text);
}

static void add_names(Text *text, const Timeline *timeline)
{
    g_autoptr(Text) left = text_new_like(text, timeline->column - 2);
    g_autoptr(Text) right = text_new_like(text, text->width - timeline->column);
    text_paragraph(left, STYLE_FIRST, timeline->finding->parties[0].who);
    text_paragraph(right, STYLE_SECOND, timeline->finding->parties[1].who);
    text_beside(text, left, right, timeline->column);
}

// A band across both rails, with its caption between them if it fits and after them if not.
static void add_band(Text *text, const Timeline *timeline, Style style, Glyph end, Glyph fill,
                     const char *caption)
{
    int spare = timeline->column - 3 - text_measure(caption);
    glyph_add(text, style, end);
    if (spare >= 2) {
        text_repeat(text, style, glyph(text, fill), spare / 2);
        text_addf(text, style, " %s ", caption);
    }
    text_repeat(text, style, glyph(text, fill), timeline->column - text_column(text));
    glyph_add(text, style, end);
    text_add(text, STYLE_PLAIN, " ");
    if (spare < 2)
        text_paragraph(text, style, caption);
}

static void add_last_sync(Text *text, const Timeline *timeline)
{
    const FindingSync *sync = timeline->finding->last_sync;
    const char *what = sync ? sync->what : "the launch";
    int line = sync ? picture_line(sync->site) : 0;
    g_autofree char *caption = line ? g_strdup_printf("%s, line %d", what, line) : g_strdup(what);
    add_band(text, timeline, STYLE_PASS, GLYPH_BARRIER_CROSSING, GLYPH_BARRIER, caption);
    if (text->open)
        text_paragraph(text, STYLE_FAINT, "last ordered here");
}

static void add_access(Text *text, const Timeline *timeline, size_t side)
{
    const FindingParty *party = &timeline->finding->parties[side];
    const FindingSite *site = party->site;
    int room = side == 0 ? timeline->column - 3 : text->width - timeline->column - 2;
    g_autoptr(Text) words = text_new_like(text, room);
    text_addf(words, snippet_style(side), "%s %s", VERBS[party->action], picture_element(timeline->finding));
    g_autoptr(Text) rows = text_new_like(text, room);
    text_add_wrapped(rows, text_line(words, 0));
    if (site) {
        text_addf(rows, STYLE_FAINT, "%d: ", site->line);
        g_autoptr(Text) code = text_new_like(text, room);
        snippet_add_statement(code, timeline->verdict, site->file, site->line, 2 * room);
        text_end_line(code);
        text_add_wrapped(rows, text_line(code, 0));
    }
    for (int i = 0; i < text_height(rows); i++) {
        for (size_t rail = 0; rail < 2; rail++) {
            bool here = rail == side && i == 0;
            text_pad_to(text, rail == 0 ? 0 : timeline->column);
            glyph_add(text, here ? snippet_style(side) : STYLE_FAINT, here ? GLYPH_STEP : GLYPH_VERTICAL);
            text_add(text, STYLE_PLAIN, " ");
            if (rail == side)
                text_add_slice(text, text_line(rows, i), 0, room);
        }
        text_end_line(text);
    }
}

void picture_two_threads(Text *text, const Verdict *verdict, const Finding *finding)
{
    if (finding->party_count != 2 || finding->timeline)
        return;
    Timeline timeline = {verdict, finding, MIN(text->width / 2, WIDEST_COLUMN)};
    bool fault = finding->severity == SEVERITY_ERROR;
    glyph_heading(text, "Timeline");
    add_names(text, &timeline);
    add_last_sync(text, &timeline);
    add_rails(text, &timeline);
    add_access(text, &timeline, 0);
    add_band(text, &timeline, fault ? STYLE_FAIL : STYLE_NOTE, GLYPH_DOTTED, GLYPH_DOT,
             fault ? "nothing orders these" : "see the note");
    if (text->open)
        text_paragraph(text, STYLE_FAINT, fault ? "either may come first" : "");
    add_access(text, &timeline, 1);
}

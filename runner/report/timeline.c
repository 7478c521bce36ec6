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
    [PARTY_READS] = "reads", [PARTY_WRITES] = "writes", [PARTY_ATOMIC] = "atomically uses"};

static const char *const NOUNS[] = {
    [PARTY_READS] = "read", [PARTY_WRITES] = "write", [PARTY_ATOMIC] = "atomic access"};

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
    int line = picture_line(sync->site);
    g_autofree char *caption = line ? g_strdup_printf("%s, line %d", sync->what, line) : g_strdup(sync->what);
    add_band(text, timeline, STYLE_PASS, GLYPH_BARRIER_CROSSING, GLYPH_BARRIER, caption);
    if (text->open)
        text_paragraph(text, STYLE_FAINT, "last ordered here");
}

// One step on a thread's rail: its words, and under them its line of source.
typedef struct {
    size_t side;
    Style style;
    Glyph mark;
    const char *words;
    const FindingSite *site; // or NULL
} RailStep;

static void add_step(Text *text, const Timeline *timeline, RailStep step)
{
    int room = step.side == 0 ? timeline->column - 3 : text->width - timeline->column - 2;
    g_autoptr(Text) rows = text_new_like(text, room);
    text_paragraph(rows, step.style, step.words);
    if (picture_line(step.site)) {
        text_addf(rows, STYLE_FAINT, "%d: ", step.site->line);
        g_autoptr(Text) code = text_new_like(text, room);
        snippet_add_statement(code, timeline->verdict, step.site->file, step.site->line, 3 * room);
        text_end_line(code);
        text_add_wrapped(rows, text_line(code, 0));
    }
    for (int i = 0; i < text_height(rows); i++) {
        for (size_t rail = 0; rail < 2; rail++) {
            bool here = rail == step.side && i == 0;
            text_pad_to(text, rail == 0 ? 0 : timeline->column);
            glyph_add(text, here ? step.style : STYLE_FAINT, here ? step.mark : GLYPH_VERTICAL);
            text_add(text, STYLE_PLAIN, " ");
            if (rail == step.side)
                text_add_slice(text, text_line(rows, i), 0, room);
        }
        text_end_line(text);
    }
}

static void add_access(Text *text, const Timeline *timeline, size_t side)
{
    const FindingParty *party = &timeline->finding->parties[side];
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "%s %s", VERBS[party->action], picture_element(timeline->finding));
    if (party->round > 0)
        g_string_append_printf(words, " in round %d", party->round);
    add_step(text, timeline, (RailStep){side, snippet_style(side), GLYPH_STEP, words->str, party->site});
}

static void add_rounds(Text *text, const Finding *finding)
{
    const FindingParty *parties = finding->parties;
    if (parties[0].round <= 0 || parties[1].round <= 0 || parties[0].round == parties[1].round)
        return;
    bool second_is_ahead = parties[1].round > parties[0].round;
    const FindingParty *ahead = &parties[second_is_ahead], *behind = &parties[!second_is_ahead];
    text_paragraphf(
        text, STYLE_NOTE,
        "The %s belongs to %s round of the loop: one thread can be in round %d while the other is "
        "still in round %d.",
        NOUNS[ahead->action], ahead->round - 1 == behind->round ? "the next" : "a later", ahead->round,
        behind->round);
}

static void add_unordered_pair(Text *text, const Timeline *timeline)
{
    const Finding *finding = timeline->finding;
    bool fault = finding->severity == SEVERITY_ERROR;
    if (finding->last_sync)
        add_last_sync(text, timeline);
    add_rails(text, timeline);
    add_access(text, timeline, 0);
    add_band(text, timeline, fault ? STYLE_FAIL : STYLE_NOTE, GLYPH_DOTTED, GLYPH_DOT,
             fault ? "nothing orders these" : "see the note");
    if (text->open && fault && !finding->one_order)
        text_paragraph(text, STYLE_FAINT, "either may come first");
    if (text->open)
        text_end_line(text);
    add_access(text, timeline, 1);
}

static void add_signal_arrow(Text *text, const Timeline *timeline)
{
    glyph_add(text, STYLE_PASS, GLYPH_BRANCH_RIGHT);
    text_repeat(text, STYLE_PASS, glyph(text, GLYPH_HORIZONTAL), timeline->column - 2);
    glyph_add(text, STYLE_PASS, GLYPH_RIGHT);
    glyph_add(text, STYLE_PASS, GLYPH_BRANCH_LEFT);
    text_end_line(text);
}

// A link may be made by another thread of the party's block.
static void add_link(Text *text, const Timeline *timeline, const ChainLink *link)
{
    size_t side = link->party != 0;
    if (link->role == LINK_ACCESS) {
        add_access(text, timeline, side);
        return;
    }
    bool by_another = link->who && g_strcmp0(link->who, timeline->finding->parties[side].who) != 0;
    g_autofree char *words = g_strdup_printf("%s%s%s%s", link->missing ? "missing: " : "", link->what,
                                             by_another ? ", by " : "", by_another ? link->who : "");
    add_step(text, timeline,
             (RailStep){side, link->missing ? STYLE_FAIL : STYLE_PASS,
                        link->missing ? GLYPH_WRONG : GLYPH_STEP, words, link->site});
}

static void add_chain(Text *text, const Timeline *timeline)
{
    const Finding *finding = timeline->finding;
    for (size_t i = 0; i < finding->chain_length; i++) {
        if (i > 0 && finding->chain[i].party != finding->chain[i - 1].party)
            add_signal_arrow(text, timeline);
        add_link(text, timeline, &finding->chain[i]);
    }
    text_paragraph(text, STYLE_FAINT,
                   "The first access happens-before the last only if every link between them is there: a "
                   "release, the signal, and an acquire.");
}

void picture_two_threads(Text *text, const Verdict *verdict, const Finding *finding)
{
    if (finding->party_count != 2 || finding->timeline)
        return;
    Timeline timeline = {verdict, finding, MIN(text->width / 2, WIDEST_COLUMN)};
    glyph_heading(text, finding->chain_length > 0 ? "The chain of release and acquire" : "Timeline");
    add_names(text, &timeline);
    (finding->chain_length > 0 ? add_chain : add_unordered_pair)(text, &timeline);
    add_rounds(text, finding);
}

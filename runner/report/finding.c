// One finding in words: what happened, where, and why.
#include "report/efficiency.h"
#include "report/glyph.h"
#include "report/picture.h"
#include "report/report.h"
#include "report/snippet.h"

#include <string.h>

enum { MOST_LOG_LINES = 24, MOST_CALLERS = 4, MOST_CONSEQUENCES = 12, WIDEST_PICTURE = 130 };

static Style severity_style(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && finding->kind != KIND_UNSUPPORTED ? STYLE_FAIL : STYLE_NOTE;
}

// The message wraps to the margin, since the kind before it may take a third of the screen.
static void add_headline(Text *text, const Finding *finding, const char *place, Style message_style)
{
    g_autoptr(Text) message = text_new_like(text, G_MAXINT / 4);
    text_addf(message, severity_style(finding), "%s[%s]",
              finding->severity == SEVERITY_ERROR ? "error" : "note", kind_name(finding->kind));
    text_add(message, STYLE_PLAIN, place);
    text_add(message, message_style, ": ");
    text_paragraph(message, message_style, finding->message);
    int indent = text_column(text);
    for (int i = 0; i < text_height(message); i++) {
        text_pad_to(text, indent);
        text_add_wrapped(text, text_line(message, i));
    }
}

static void start_remark(Text *text, int gutter, const char *name)
{
    text_pad_to(text, gutter - 2);
    text_add(text, STYLE_FAINT, "= ");
    text_addf(text, STYLE_STRONG, "%s: ", name);
}

static void add_object(Text *text, const Finding *finding, int gutter)
{
    const FindingObject *object = finding->object;
    if (!object)
        return;
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "`%s`", picture_element(finding));
    if (object->name && *object->space)
        g_string_append_printf(words, ", in %s%s", object->space,
                               strstr(object->space, "memory") ? "" : " memory");
    if (picture_line(object->allocated))
        g_string_append_printf(words, " (line %d)", object->allocated->line);
    if (finding->count > 1)
        g_string_append_printf(words, "; seen %" G_GUINT64_FORMAT " times in all", finding->count);
    start_remark(text, gutter, "where");
    text_paragraph(text, STYLE_PLAIN, words->str);
}

static bool same_path(const FindingSite *a, const FindingSite *b)
{
    bool same = a->path_length == b->path_length;
    for (size_t i = 0; same && i < a->path_length; i++)
        same = a->path[i].line == b->path[i].line && g_str_equal(a->path[i].file, b->path[i].file);
    return same;
}

static void add_callers(Text *text, const FindingSite *site, int gutter)
{
    size_t depth = site->path_length;
    if (depth < 2)
        return;
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "line %d", site->line);
    if (site->function)
        g_string_append_printf(words, " is in `%s`", site->function);
    for (size_t i = 1; i < MIN(depth, MOST_CALLERS + 1); i++) {
        const FindingSite *caller = &site->path[i];
        const char *file = caller->file;
        if (g_strcmp0(file, site->file) == 0)
            g_string_append_printf(words, ", called from line %d", caller->line);
        else
            g_string_append_printf(words, ", called from %s:%d", file, caller->line);
    }
    start_remark(text, gutter, "calls");
    text_paragraph(text, STYLE_PLAIN, words->str);
}

static void add_goal(Text *text, const FindingGoal *goal, int gutter)
{
    bool too_high = goal->too_high && goal->value > goal->at_most;
    start_remark(text, gutter, "goal");
    text_paragraphf(text, STYLE_PLAIN, "`%s` is %" G_GINT64_FORMAT ", and must be at %s %" G_GINT64_FORMAT,
                    goal->measure, goal->value, too_high ? "most" : "least",
                    too_high ? goal->at_most : goal->at_least);
}

static void add_log(Text *text, const char *log)
{
    g_autoptr(Text) lines = text_new_like(text, text->width);
    text_add(lines, STYLE_PLAIN, log);
    if (text_height(lines) == 0)
        return;
    glyph_heading(text, "The compiler said");
    for (int i = 0; i < MIN(text_height(lines), MOST_LOG_LINES); i++)
        text_add_wrapped(text, text_line(lines, i));
    if (text_height(lines) > MOST_LOG_LINES)
        text_addf(text, STYLE_FAINT, "and %d more lines\n", text_height(lines) - MOST_LOG_LINES);
}

static void add_sites_and_cause(Text *text, const Verdict *verdict, const Finding *finding, SiteChoice choice,
                                int context)
{
    snippet_render(text, verdict, finding, choice, context);
    if (finding->cause) {
        start_remark(text, snippet_gutter(finding, context), "cause");
        text_paragraph(text, STYLE_PLAIN, finding->cause);
    }
}

void report_finding(Text *text, const Verdict *verdict, const Finding *finding, int context, int rows)
{
    add_headline(text, finding, "", STYLE_STRONG);
    int gutter = snippet_gutter(finding, context);
    g_autoptr(Text) whole = text_new_like(text, text->width);
    add_sites_and_cause(whole, verdict, finding, SITES_ALL, context);
    if (rows == 0 || text_height(text) + text_height(whole) <= rows) {
        text_append(text, whole);
    } else {
        add_sites_and_cause(text, verdict, finding, SITES_SIDES, context);
        snippet_render(text, verdict, finding, SITES_CIRCUMSTANCES, context);
    }
    add_object(text, finding, gutter);
    for (size_t i = 0; i < MIN(finding->site_count, 2); i++)
        if (i == 0 || !same_path(&finding->sites[0], &finding->sites[1]))
            add_callers(text, &finding->sites[i], gutter);
    if (!finding->cause && finding->goal)
        add_goal(text, finding->goal, gutter);
    const char *case_name = finding->run ? finding->run->case_name : NULL;
    if (case_name && !strstr(finding->message, case_name) &&
        !(finding->cause && strstr(finding->cause, case_name))) {
        start_remark(text, gutter, "input");
        text_paragraph(text, STYLE_PLAIN, case_name);
    }
    if (finding->found_by != FOUND_BY_SIMULATOR) {
        start_remark(text, gutter, "found");
        text_paragraph(text, STYLE_PLAIN,
                       finding->found_by == FOUND_BY_GPU ? "on the GPU" : "by compute-sanitizer");
    }
}

void report_finding_briefly(Text *text, const Finding *finding)
{
    g_autoptr(GString) place = g_string_new(NULL);
    for (size_t i = 0; i < MIN(finding->site_count, 2); i++) {
        const FindingSite *site = &finding->sites[i];
        if (i == 0 || site->line != site[-1].line || g_strcmp0(site->file, site[-1].file) != 0)
            g_string_append_printf(place, "%s %s:%d", i > 0 ? "," : "", site->file, site->line);
    }
    add_headline(text, finding, place->str, STYLE_PLAIN);
}

static int root_of(const Verdict *verdict, guint index)
{
    while (verdict_finding(verdict, index)->consequence_of != NO_ROOT)
        index = (guint)verdict_finding(verdict, index)->consequence_of;
    return (int)index;
}

void report_consequences(Text *text, const Verdict *verdict, guint cause)
{
    int count = 0;
    for (guint i = 0; i < verdict->findings.count && count < MOST_CONSEQUENCES; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (i == cause || root_of(verdict, i) != (int)cause)
            continue;
        if (count++ == 0)
            glyph_heading(text, "As a result");
        else
            text_gap(text);
        report_finding_briefly(text, finding);
        picture_mismatch(text, finding);
    }
}

void report_pictures(Text *text, const Verdict *verdict, const Finding *finding)
{
    g_autoptr(Text) pictures = text_new_like(text, MIN(text->width, WIDEST_PICTURE));
    picture_two_threads(pictures, verdict, finding);
    picture_lanes(pictures, finding);
    picture_waits(pictures, finding);
    picture_witness(pictures, verdict, finding);
    picture_map(pictures, finding);
    picture_mismatch(pictures, finding);
    picture_warp_access(pictures, finding);
    add_log(pictures, finding->log);
    if (text_height(pictures) > 0)
        text_gap(text);
    text_append(text, pictures);
}

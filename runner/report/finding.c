// One finding in words: what happened, where, and why.
#include "report/field.h"
#include "report/glyph.h"
#include "report/picture.h"
#include "report/report.h"
#include "report/snippet.h"

#include <string.h>

enum { MOST_LOG_LINES = 24, MOST_CALLERS = 4, MOST_CONSEQUENCES = 12, TWO_PICTURES_WIDTH = 150 };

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
    const json_t *object = json_object_get(finding->json, "object");
    if (!json_object_get(object, "name") && !json_object_get(object, "element"))
        return;
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "`%s`", field_element(finding->json));
    const char *space = field_text(object, "space", NULL);
    if (space && json_object_get(object, "name"))
        g_string_append_printf(words, ", in %s%s", space, strstr(space, "memory") ? "" : " memory");
    int allocated = field_count(json_object_get(object, "allocated"), "line");
    if (allocated)
        g_string_append_printf(words, " (line %d)", allocated);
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

static void add_goal(Text *text, const json_t *goal, int gutter)
{
    const json_t *least = json_object_get(goal, "at_least");
    const json_t *most = json_object_get(goal, "at_most");
    json_int_t value = json_integer_value(json_object_get(goal, "value"));
    bool too_many = most && value > json_integer_value(most);
    start_remark(text, gutter, "goal");
    text_paragraphf(text, STYLE_PLAIN,
                    "`%s` is %" JSON_INTEGER_FORMAT ", and must be at %s %" JSON_INTEGER_FORMAT,
                    field_text(goal, "measure", "?"), value, too_many ? "most" : "least",
                    json_integer_value(too_many ? most : least));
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
    if (!finding->cause && json_object_get(finding->json, "goal"))
        add_goal(text, json_object_get(finding->json, "goal"), gutter);
    const char *case_name = field_text(json_object_get(finding->json, "run"), "case_name", NULL);
    if (case_name && !strstr(finding->message, case_name) &&
        !(finding->cause && strstr(finding->cause, case_name))) {
        start_remark(text, gutter, "input");
        text_paragraph(text, STYLE_PLAIN, case_name);
    }
    const char *judge = field_text(finding->json, "judge", NULL);
    if (judge) {
        start_remark(text, gutter, "found");
        text_paragraph(text, STYLE_PLAIN, g_str_equal(judge, "gpu") ? "on the GPU" : "by compute-sanitizer");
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
    while (verdict_finding(verdict, index)->consequence_of >= 0)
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
    bool beside = text->width >= TWO_PICTURES_WIDTH && json_object_get(finding->json, "map") &&
                  json_object_get(finding->json, "parties");
    g_autoptr(Text) left = text_new_like(text, beside ? text->width / 2 - 2 : text->width);
    g_autoptr(Text) right = text_new_like(text, left->width);
    picture_two_threads(left, verdict, finding);
    picture_lanes(left, finding);
    picture_map(beside ? right : left, finding);
    picture_mismatch(left, finding);
    add_log(left, field_text(finding->json, "log", NULL));
    if (text_height(left) + text_height(right) > 0)
        text_gap(text);
    text_beside(text, left, right, text->width / 2 + 2);
}

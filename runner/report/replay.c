#include "report/replay.h"

#include "judge/base/support.h"
#include "report/glyph.h"
#include "report/picture.h"
#include "report/snippet.h"
#include "report/source.h"

#include <string.h>

enum { WIDEST_VALUE = 16, WIDEST_SIDE = 60, FEWEST_STEPS = 3, MOST_CONTEXT = 6 };

typedef struct {
    const Replay *replay;
    const json_t *run;
    int side;   // the columns of each thread
    int middle; // the columns of the value between them
} ReplayTable;

static const char *text_or(const json_t *object, const char *key, const char *otherwise)
{
    return json_text_at(object, key) ? json_text_at(object, key) : otherwise;
}

static int line_of(const json_t *step)
{
    return (int)CLAMP(json_integer_at(step, "line"), 0, G_MAXINT / 4);
}

static bool was_reached(const json_t *run)
{
    return json_is_true(json_object_get(run, "reached"));
}

static const char *name_of(const Replay *replay, int party)
{
    return (size_t)party < replay->race->party_count ? replay->race->parties[party].who : "a thread";
}

static const json_t *step_of(const ReplayTable *trace, int index)
{
    return json_array_get(json_object_get(trace->run, "steps"), (size_t)index);
}

static int step_party(const json_t *step)
{
    return json_integer_at(step, "party") > 0;
}

int replay_step_count(const Replay *replay, int first)
{
    return (int)json_array_size(json_object_get(replay->runs[first], "steps"));
}

int replay_first_access(const Replay *replay, int first)
{
    int line =
        (size_t)first < replay->race->party_count ? picture_line(replay->race->parties[first].site) : 0;
    for (int i = 0; i < replay_step_count(replay, first); i++) {
        const json_t *step = json_array_get(json_object_get(replay->runs[first], "steps"), (size_t)i);
        if (text_or(step, "action", NULL) && step_party(step) == first && line_of(step) == line)
            return i;
    }
    return 0;
}

static ReplayTable trace_of(const Text *text, const Replay *replay, int first)
{
    ReplayTable trace = {replay, replay->runs[first], 0, text_measure(picture_element(replay->race))};
    for (int i = 0; i < replay_step_count(replay, first); i++)
        trace.middle = MAX(trace.middle, text_measure(text_or(step_of(&trace, i), "value", "")));
    trace.middle = MIN(trace.middle, WIDEST_VALUE);
    trace.side = CLAMP((text->width - trace.middle - 6) / 2, 1, WIDEST_SIDE);
    return trace;
}

// The three cells are one line each, or empty. `flow` are the marks on either side of the value.
static void add_row(Text *text, const ReplayTable *trace, Text *cells[3], const Glyph flow[2],
                    Style flow_style)
{
    for (int i = 0; i < 3; i++)
        text_end_line(cells[i]);
    text_add_clipped(text, text_line(cells[0], 0), trace->side);
    text_pad_to(text, trace->side + 1);
    glyph_add(text, flow[0] == GLYPH_VERTICAL ? STYLE_FAINT : flow_style, flow[0]);
    text_pad_to(text, trace->side + 3 + MAX(trace->middle - text_line(cells[1], 0)->width, 0) / 2);
    text_add_clipped(text, text_line(cells[1], 0), trace->middle);
    text_pad_to(text, trace->side + trace->middle + 4);
    glyph_add(text, flow[1] == GLYPH_VERTICAL ? STYLE_FAINT : flow_style, flow[1]);
    text_add(text, STYLE_PLAIN, " ");
    text_add_clipped(text, text_line(cells[2], 0), trace->side);
    text_end_line(text);
}

static void add_header(Text *text, const ReplayTable *trace)
{
    g_autoptr(Text) left = text_new_like(text, trace->side);
    g_autoptr(Text) middle = text_new_like(text, trace->middle);
    g_autoptr(Text) right = text_new_like(text, trace->side);
    text_add(left, STYLE_FIRST, name_of(trace->replay, 0));
    text_add(middle, STYLE_CODE, picture_element(trace->replay->race));
    text_add(right, STYLE_SECOND, name_of(trace->replay, 1));
    add_row(text, trace, (Text *[]){left, middle, right}, (Glyph[]){GLYPH_VERTICAL, GLYPH_VERTICAL},
            STYLE_FAINT);
}

typedef enum { STEP_PAST, STEP_NOW, STEP_TO_COME } Tense;

static void add_step(Text *text, const ReplayTable *trace, int index, Tense tense)
{
    const json_t *step = step_of(trace, index);
    int party = step_party(step);
    Style style = snippet_style((size_t)party);
    const char *action = text_or(step, "action", NULL);
    g_autoptr(Text) code = text_new_like(text, trace->side);
    g_autoptr(Text) value = text_new_like(text, trace->middle);
    g_autoptr(Text) idle = text_new_like(text, trace->side);
    text_add(code, style, tense == STEP_NOW ? glyph(text, GLYPH_STEP) : " ");
    text_addf(code, tense == STEP_NOW ? style : STYLE_FAINT, "%3d ", line_of(step));
    Glyph flow[2] = {GLYPH_VERTICAL, GLYPH_VERTICAL};
    g_autoptr(Text) statement = text_new_like(text, trace->side - text_column(code));
    snippet_add_statement(statement, trace->replay->verdict, text_or(step, "file", NULL), line_of(step),
                          statement->width);
    text_end_line(statement);
    if (tense == STEP_TO_COME) {
        g_autofree char *plain = text_to_string(statement, false);
        text_add(code, STYLE_FAINT, g_strchomp(plain));
    } else {
        text_add_slice(code, text_line(statement, 0), 0, statement->width);
        text_add(value, action ? style : STYLE_FAINT, text_or(step, "value", ""));
        if (action)
            flow[party] = g_str_equal(action, "read") == (party == 0) ? GLYPH_LEFT : GLYPH_RIGHT;
    }
    add_row(text, trace, (Text *[]){party == 0 ? code : idle, value, party == 0 ? idle : code}, flow, style);
}

static void add_title(Text *text, const Replay *replay, int first, const char *progress)
{
    g_autofree char *title = g_strdup_printf("If %s goes first%s", name_of(replay, first), progress);
    glyph_heading(text, title);
}

static void add_unreached(Text *text)
{
    text_paragraph(text, STYLE_PLAIN, "The simulator did not get to both accesses in this order.");
}

// The step in hand in words, and its line among `context` others.
static void add_current(Text *text, const ReplayTable *trace, int index, int context)
{
    const json_t *step = step_of(trace, index);
    Style style = snippet_style((size_t)step_party(step));
    const char *element = picture_element(trace->replay->race);
    const char *action = text_or(step, "action", NULL);
    int number = line_of(step);
    g_autoptr(Text) words = text_new_like(text, text->width);
    text_addf(words, style, "%s ", name_of(trace->replay, step_party(step)));
    if (action)
        text_addf(words, style, "%ss %s", g_str_equal(action, "atomic") ? "update" : action, element);
    else
        text_addf(words, style, "runs line %d", number);
    text_addf(words, STYLE_PLAIN, "; %s holds ", action ? "it" : element);
    text_add(words, STYLE_STRONG, text_or(step, "value", "?"));
    text_add_wrapped(text, text_line(words, 0));

    const char *source = verdict_source(trace->replay->verdict, text_or(step, "file", ""));
    g_autoptr(Text) lines = source_highlight(text, source ? source : "");
    int gutter = source_gutter_width(text_height(lines));
    int top = CLAMP(number - context, 1, MAX(text_height(lines) - 2 * context, 1));
    for (int line = top; line <= MIN(top + 2 * context, text_height(lines)); line++) {
        text_add(text, style, line == number ? glyph(text, GLYPH_RIGHT) : " ");
        source_gutter(text, line == number ? style : STYLE_FAINT, line, gutter);
        const Line *code = text_line(lines, line - 1);
        if (context == 0)
            snippet_add_statement(text, trace->replay->verdict, text_or(step, "file", ""), line,
                                  text->width - gutter - 1);
        else
            text_add_clipped(text, code, text->width - gutter - 1);
        text_end_line(text);
    }
}

// A column of the table of outcomes: its title over a cell for each order.
static void add_outcome_column(Text **table, const char *title, const char *cells[2], const Style styles[2])
{
    if (!cells[0] && !cells[1])
        return;
    g_autoptr(Text) before = *table;
    g_autoptr(Text) column = text_new_like(before, before->width);
    text_addf(column, STYLE_FAINT, "%s\n", title);
    for (int first = 0; first < 2; first++)
        text_addf(column, styles[first], "%s\n", cells[first] ? cells[first] : "-");
    *table = text_new_like(before, before->width);
    text_beside(*table, before, column, text_height(before) ? text_widest(before) + 3 : 0);
}

static void add_outcome_table(Text *text, const Replay *replay, int chosen)
{
    static const Style PARTIES[] = {STYLE_FIRST, STYLE_SECOND}, VALUES[] = {STYLE_STRONG, STYLE_STRONG};
    const char *names[2], *seen[2], *left[2], *results[2];
    Style result_styles[2];
    for (int first = 0; first < 2; first++) {
        const json_t *run = was_reached(replay->runs[first]) ? replay->runs[first] : NULL;
        const json_t *right = json_object_get(run, "results_right");
        names[first] = name_of(replay, first);
        seen[first] = text_or(run, "read", NULL);
        left[first] = text_or(run, "final", NULL);
        results[first] = !run ? "not reached" : !right ? NULL : json_is_true(right) ? "right" : "wrong";
        result_styles[first] = !right ? STYLE_FAINT : json_is_true(right) ? STYLE_PASS : STYLE_FAIL;
    }
    g_autoptr(Text) table = text_new_like(text, text->width);
    add_outcome_column(&table, "first", names, PARTIES);
    add_outcome_column(&table, "the read sees", seen, VALUES);
    add_outcome_column(&table, "left in memory", left, VALUES);
    add_outcome_column(&table, "whole result", results, result_styles);
    for (int row = 0; row < text_height(table); row++) {
        text_addf(text, STYLE_STRONG, "%s ", row > 0 && row - 1 == chosen ? glyph(text, GLYPH_RIGHT) : " ");
        text_add_wrapped(text, text_line(table, row));
    }
}

static bool runs_agree(const Replay *replay, const char *key)
{
    return strcmp(text_or(replay->runs[0], key, ""), text_or(replay->runs[1], key, "")) == 0;
}

static bool ends_wrong(const json_t *run)
{
    return json_is_false(json_object_get(run, "results_right"));
}

static const char *moral_of(const Replay *replay)
{
    int reached = was_reached(replay->runs[0]) + was_reached(replay->runs[1]);
    if (reached == 0)
        return "The simulator could not bring about either order on purpose. The verdict does not depend on "
               "that.";
    if (reached == 1)
        return "Only one order came about, as when a flag or lock holds a thread back. It is still a fault: "
               "on a "
               "GPU, coming later is not enough to see a write.";
    bool differ = !runs_agree(replay, "read") || !runs_agree(replay, "final");
    if (differ && ends_wrong(replay->runs[0]) && ends_wrong(replay->runs[1]))
        return "The value depends on the order, and nothing in the program chooses the order. Only this one "
               "pair "
               "was reordered, which is not enough to mend the result.";
    if (differ)
        return "The value depends on the order, and nothing in the program chooses the order.";
    return "Both orders give the same value here. It is still a fault: a data race is undefined behaviour, "
           "so the "
           "compiler may assume there is none, and other inputs may not be so kind.";
}

static void add_outcomes(Text *text, const Replay *replay, int chosen)
{
    glyph_heading(text, "Both orders");
    add_outcome_table(text, replay, chosen);
    text_paragraph(text, STYLE_PLAIN, moral_of(replay));
}

void replay_render(Text *text, const Replay *replay, int first, int step, int height)
{
    g_autoptr(Text) outcomes = text_new_like(text, text->width);
    add_outcomes(outcomes, replay, first);
    int count = replay_step_count(replay, first);
    g_autofree char *progress = count ? g_strdup_printf(": step %d of %d", step + 1, count) : g_strdup("");
    add_title(text, replay, first, progress);
    if (count == 0) {
        add_unreached(text);
    } else {
        // The title, the header, two gaps and the step in hand take six rows.
        int room = MAX(height - text_height(outcomes) - 6, FEWEST_STEPS);
        int context = CLAMP((room - MIN(count, room * 2 / 3 + 4)) / 2, 0, MOST_CONTEXT);
        int shown = MIN(count, room - 2 * context);
        int top = CLAMP(step - shown / 2, 0, count - shown);
        ReplayTable trace = trace_of(text, replay, first);
        add_header(text, &trace);
        for (int i = top; i < top + shown; i++)
            add_step(text, &trace, i, i < step ? STEP_PAST : i == step ? STEP_NOW : STEP_TO_COME);
        text_gap(text);
        add_current(text, &trace, step, context);
    }
    text_gap(text);
    text_append(text, outcomes);
}

void replay_render_whole(Text *text, const Replay *replay)
{
    for (int first = 0; first < 2; first++) {
        ReplayTable trace = trace_of(text, replay, first);
        add_title(text, replay, first, "");
        if (replay_step_count(replay, first) == 0)
            add_unreached(text);
        else
            add_header(text, &trace);
        for (int i = 0; i < replay_step_count(replay, first); i++)
            add_step(text, &trace, i, STEP_PAST);
    }
    add_outcomes(text, replay, -1);
}

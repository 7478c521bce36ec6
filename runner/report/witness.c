#include "report/witness.h"

#include "judge/base/support.h"
#include "report/glyph.h"
#include "report/picture.h"
#include "report/snippet.h"
#include "report/source.h"

#include <string.h>

enum {
    TWO_COLUMNS = 60,
    WIDEST_COLUMN = 60,
    COLUMN_GAP = 3,
    STEP_INDENT = 6,
    FEWEST_STEP_ROWS = 4,
    MOST_CONTEXT = 5
};

typedef struct {
    const Verdict *verdict;
    const Finding *finding;
    bool is_brief;               // leave out the first and last steps that have no part in the fault
    bool with_source;            // give each step its line of source
    const WitnessCursor *cursor; // or NULL
    int cursor_rows[2];          // set to the first row of its step, and the row after its last
} WitnessTable;

static const json_t *steps_of(const Finding *finding, WitnessOrder order)
{
    return json_object_get(finding->witness, order == ORDER_WRONG ? "steps" : "right");
}

int witness_step_count(const Finding *finding, WitnessOrder order)
{
    return (int)json_array_size(steps_of(finding, order));
}

// NULL outside the order.
static const json_t *step_at(const Finding *finding, WitnessOrder order, int index)
{
    return json_array_get(steps_of(finding, order), (size_t)index);
}

static const char *words_at(const json_t *object, const char *key)
{
    return json_text_at(object, key) ? json_text_at(object, key) : "";
}

static int line_of(const json_t *step)
{
    return (int)CLAMP(json_integer_at(step, "line"), 0, G_MAXINT / 4);
}

static bool same_actor(const json_t *a, const json_t *b)
{
    return a && b && g_str_equal(words_at(a, "who"), words_at(b, "who"));
}

// The parties keep their styles. Anyone else is numbered in order of appearance.
static Style actor_style(const Finding *finding, const json_t *step)
{
    for (size_t i = 0; i < finding->party_count; i++)
        if (g_strcmp0(finding->parties[i].who, words_at(step, "who")) == 0)
            return snippet_style(i);
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < witness_step_count(finding, ORDER_WRONG); i++) {
        const json_t *other = step_at(finding, ORDER_WRONG, i);
        if (same_actor(other, step))
            break;
        g_hash_table_add(earlier, (char *)words_at(other, "who"));
    }
    return snippet_style(g_hash_table_size(earlier));
}

static bool concerns_race(const Finding *finding, const json_t *step)
{
    return json_is_true(json_object_get(step, "racing")) ||
           (finding->object && strstr(words_at(step, "text"), picture_element(finding)));
}

static bool is_racing(const Finding *finding, const json_t *step)
{
    for (size_t i = 0; i < finding->party_count; i++)
        if (g_strcmp0(finding->parties[i].who, words_at(step, "who")) == 0 &&
            picture_line(finding->parties[i].site) == line_of(step) && concerns_race(finding, step))
            return true;
    return json_is_true(json_object_get(step, "racing"));
}

// It is a racing access or, where there is no race, it has another outcome in the other order.
static bool is_decisive(const Finding *finding, WitnessOrder order, const json_t *step)
{
    if (finding->party_count > 0)
        return is_racing(finding, step);
    for (int i = 0; i < witness_step_count(finding, !order); i++) {
        const json_t *other = step_at(finding, !order, i);
        if (same_actor(step, other) && g_str_equal(words_at(step, "text"), words_at(other, "text")))
            return false;
    }
    return witness_step_count(finding, !order) > 0;
}

// Narrows [*first, *end) to the steps from the first use of the racing element to the last.
static void trim(const Finding *finding, WitnessOrder order, int *first, int *end)
{
    int from = *first, to = *end;
    while (from < to && !concerns_race(finding, step_at(finding, order, from)))
        from++;
    while (from < to && !concerns_race(finding, step_at(finding, order, to - 1)))
        to--;
    if (finding->party_count > 0 && to - from >= 2) {
        *first = from;
        *end = to;
    }
}

WitnessCursor witness_start(const Finding *finding)
{
    WitnessCursor cursor = {witness_step_count(finding, ORDER_WRONG) > 0 ? ORDER_WRONG : ORDER_RIGHT, 0};
    for (int i = witness_step_count(finding, cursor.order); i-- > 0;)
        if (is_decisive(finding, cursor.order, step_at(finding, cursor.order, i)))
            cursor.step = i;
    return cursor;
}

static void add_source_line(Text *text, const Verdict *verdict, const json_t *step)
{
    g_autoptr(Text) code = text_new_like(text, text->width);
    snippet_add_statement(code, verdict, json_text_at(step, "file"), line_of(step), 2 * text->width);
    if (text_height(code) == 0)
        return;
    text_pad_to(text, STEP_INDENT);
    text_add_wrapped(text, text_line(code, 0));
}

static bool has_cursor(const WitnessTable *table, WitnessOrder order, int index)
{
    return table->cursor && table->cursor->order == order && table->cursor->step == index;
}

// A name stands over each run of steps by one thread or task.
static void add_step(Text *text, const WitnessTable *table, WitnessOrder order, int index, bool is_first)
{
    const Finding *finding = table->finding;
    const json_t *step = step_at(finding, order, index);
    Style style = actor_style(finding, step);
    if (is_first || !same_actor(step, step_at(finding, order, index - 1)))
        text_paragraph(text, style, words_at(step, "who"));
    bool current = has_cursor(table, order, index), decisive = is_decisive(finding, order, step);
    text_add(text, current ? STYLE_KEY : style,
             current    ? glyph(text, GLYPH_RIGHT)
             : decisive ? glyph(text, GLYPH_STEP)
                        : " ");
    if (line_of(step) > 0)
        text_addf(text, current ? STYLE_SELECTED : STYLE_FAINT, "%3d:", line_of(step));
    text_pad_to(text, STEP_INDENT);
    text_paragraph(text, decisive || current ? STYLE_STRONG : STYLE_PLAIN, words_at(step, "text"));
    if (table->with_source)
        add_source_line(text, table->verdict, step);
}

static void add_title(Text *text, const Finding *finding, WitnessOrder order)
{
    const char *outcome = words_at(finding->witness, "outcome");
    if (order == ORDER_RIGHT)
        text_paragraphf(text, STYLE_PASS, "%s This order goes right", glyph(text, GLYPH_TICK));
    else
        text_paragraphf(text, STYLE_FAIL, "%s This order %s", glyph(text, GLYPH_WRONG),
                        g_str_equal(outcome, "hang")    ? "hangs"
                        : g_str_equal(outcome, "crash") ? "crashes"
                                                        : "goes wrong");
}

typedef struct {
    int first;     // the first step that is shown of the order
    int from, end; // the steps to add
} StepRange;

// `top` is the row of the table at which `text` will go.
static void add_steps(Text *text, WitnessTable *table, WitnessOrder order, StepRange range, int top)
{
    for (int i = range.from; i < range.end; i++) {
        int row = top + text_height(text);
        add_step(text, table, order, i, i == range.first);
        if (has_cursor(table, order, i)) {
            table->cursor_rows[0] = row;
            table->cursor_rows[1] = top + text_height(text);
        }
    }
}

static bool are_beside(const Text *text, const Finding *finding)
{
    return text->width >= TWO_COLUMNS && witness_step_count(finding, ORDER_WRONG) > 0 &&
           witness_step_count(finding, ORDER_RIGHT) > 0;
}

static int column_width(const Text *text)
{
    return MIN((text->width - COLUMN_GAP) / 2, WIDEST_COLUMN);
}

static void add_titles(Text *text, const Finding *finding)
{
    g_autoptr(Text) left = text_new_like(text, column_width(text));
    g_autoptr(Text) right = text_new_like(text, column_width(text));
    add_title(left, finding, ORDER_WRONG);
    add_title(right, finding, ORDER_RIGHT);
    text_beside(text, left, right, column_width(text) + COLUMN_GAP);
}

// As long as both orders take the same steps, those share a row.
static void add_columns(Text *text, WitnessTable *table, const int first[2], const int end[2])
{
    const Finding *finding = table->finding;
    for (int next[2] = {first[0], first[1]}; next[0] < end[0] || next[1] < end[1];) {
        const json_t *wrong = step_at(finding, ORDER_WRONG, next[0]);
        const json_t *right = step_at(finding, ORDER_RIGHT, next[1]);
        bool paired = next[0] < end[0] && next[1] < end[1] && same_actor(wrong, right);
        g_autoptr(Text) left_cell = text_new_like(text, column_width(text));
        g_autoptr(Text) right_cell = text_new_like(text, column_width(text));
        for (WitnessOrder order = 0; order < 2; order++) {
            int stop = paired ? next[order] + 1 : end[order];
            add_steps(order == ORDER_WRONG ? left_cell : right_cell, table, order,
                      (StepRange){first[order], next[order], stop}, text_height(text));
            next[order] = stop;
        }
        text_beside(text, left_cell, right_cell, column_width(text) + COLUMN_GAP);
    }
}

// Where they are beside each other, the caller adds the titles.
static void add_orders(Text *text, WitnessTable *table)
{
    const Finding *finding = table->finding;
    int first[2] = {0, 0};
    int end[2] = {witness_step_count(finding, ORDER_WRONG), witness_step_count(finding, ORDER_RIGHT)};
    for (WitnessOrder order = 0; table->is_brief && order < 2; order++)
        trim(finding, order, &first[order], &end[order]);
    if (are_beside(text, finding)) {
        add_columns(text, table, first, end);
        return;
    }
    for (WitnessOrder order = 0; order < 2; order++)
        if (end[order] > 0) {
            add_title(text, finding, order);
            add_steps(text, table, order, (StepRange){first[order], first[order], end[order]}, 0);
        }
}

static void add_summary(Text *text, const Finding *finding)
{
    g_autofree char *summary = g_strdup(words_at(finding->witness, "summary"));
    // The name of a call keeps its case.
    if (!g_str_has_prefix(summary, "cu"))
        *summary = g_ascii_toupper(*summary);
    bool lacks_right =
        witness_step_count(finding, ORDER_WRONG) > 0 && witness_step_count(finding, ORDER_RIGHT) == 0;
    text_paragraphf(text, STYLE_PLAIN, "%s%s", summary,
                    lacks_right ? " No order that goes right was found." : "");
}

static void add_heading(Text *text, const Finding *finding, const char *title)
{
    const char *case_name = json_text_at(finding->witness, "case_name");
    g_autofree char *with_case = g_strdup_printf("%s, in case \"%s\"", title, case_name ? case_name : "");
    glyph_heading(text, case_name && text_measure(with_case) < text->width ? with_case : title);
}

static void add_table(Text *text, WitnessTable *table)
{
    if (are_beside(text, table->finding))
        add_titles(text, table->finding);
    add_orders(text, table);
}

void picture_witness(Text *text, const Verdict *verdict, const Finding *finding)
{
    if (!finding->witness)
        return;
    bool does_harm = witness_step_count(finding, ORDER_WRONG) > 0;
    add_heading(text, finding, does_harm ? "How it goes wrong" : "No order went wrong");
    add_summary(text, finding);
    if (!does_harm)
        return;
    text_gap(text);
    add_table(text, &(WitnessTable){verdict, finding, .is_brief = true});
}

static void add_wrong_output(Text *text, const Finding *finding)
{
    json_auto_t *json = json_pack("{ss ss sO}", "kind", kind_name(KIND_WRONG_RESULT), "message", "",
                                  "mismatch", json_object_get(finding->witness, "mismatch"));
    Finding *wrong = finding_from_json(json);
    if (!wrong)
        return;
    g_autoptr(Text) table = text_new_like(text, text->width);
    picture_mismatch(table, wrong);
    if (text_height(table) > 0)
        glyph_heading(text, "The result of the order that goes wrong");
    text_append(text, table);
    finding_free(wrong);
}

void witness_render_whole(Text *text, const Verdict *verdict, const Finding *finding)
{
    add_heading(text, finding, "Replay");
    add_summary(text, finding);
    text_gap(text);
    add_table(text, &(WitnessTable){verdict, finding, .with_source = true});
    add_wrong_output(text, finding);
}

// The step's line among `context` others.
static void add_source(Text *text, const Verdict *verdict, const Finding *finding, const json_t *step,
                       int context)
{
    const char *source = verdict_source(verdict, words_at(step, "file"));
    g_autoptr(Text) lines = source_highlight(text, source ? source : "");
    int number = line_of(step), gutter = source_gutter_width(text_height(lines));
    if (number < 1 || number > text_height(lines)) {
        text_paragraph(text, STYLE_FAINT, "This step is not in your file.");
        return;
    }
    Style style = actor_style(finding, step);
    int top = CLAMP(number - context, 1, MAX(text_height(lines) - 2 * context, 1));
    for (int line = top; line <= MIN(top + 2 * context, text_height(lines)); line++) {
        text_add(text, style, line == number ? glyph(text, GLYPH_RIGHT) : " ");
        source_add_numbered(text, text_line(lines, line - 1), line == number ? style : STYLE_FAINT, line,
                            gutter);
    }
}

// `rows` of the steps, with the cursor among them.
static void add_window(Text *text, const Text *steps, const int cursor_rows[2], int rows)
{
    int top = MIN((cursor_rows[0] + cursor_rows[1] - rows) / 2, cursor_rows[0]);
    top = CLAMP(top, 0, MAX(text_height(steps) - rows, 0));
    for (int row = top; row < MIN(top + rows, text_height(steps)); row++) {
        text_add_slice(text, text_line(steps, row), 0, text->width);
        text_end_line(text);
    }
}

void witness_render_at(Text *text, const Verdict *verdict, const Finding *finding, WitnessCursor cursor,
                       int height)
{
    add_summary(text, finding);
    const json_t *step = step_at(finding, cursor.order, cursor.step);
    if (!step)
        return;
    text_gap(text);
    if (are_beside(text, finding))
        add_titles(text, finding);
    WitnessTable table = {verdict, finding, .cursor = &cursor};
    g_autoptr(Text) steps = text_new_like(text, text->width);
    add_orders(steps, &table);

    // The heading of the source takes two rows, and its own line may take two.
    int room = height - text_height(text) - 4;
    int context = CLAMP((room - text_height(steps)) / 2, 1, MOST_CONTEXT);
    add_window(text, steps, table.cursor_rows, MAX(room - 2 * context, FEWEST_STEP_ROWS));
    g_autofree char *title = g_strdup_printf("Step %d of %d, in the order that goes %s", cursor.step + 1,
                                             witness_step_count(finding, cursor.order),
                                             cursor.order == ORDER_WRONG ? "wrong" : "right");
    glyph_heading(text, title);
    add_source(text, verdict, finding, step, context);
    add_wrong_output(text, finding);
}

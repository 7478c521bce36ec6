#include "tui/schedule_page.h"

#include "report/glyph.h"
#include "report/snippet.h"
#include "report/source.h"
#include "tui/pages.h"
#include "tui/scheduling.h"
#include "tui/symptom.h"

enum {
    TWO_COLUMNS = 140,
    CODE_COLUMNS = 94,
    COLUMN_GAP = 3,
    FEWEST_CODE_ROWS = 5,
    NARROW_LOG_STEPS = 2,
    LONG_LOG = 20,
    OPTIONS_WITH_KEYS = 4
};

static const Player *player_at(const PlayState *state, guint index)
{
    return state->players->pdata[index];
}

// Without the backticks that mark a name from the source.
static char *plain_name(const Player *player)
{
    g_auto(GStrv) parts = g_strsplit(player->name, "`", -1);
    return g_strjoinv("", parts);
}

// The line of the learner's file where the player stands, or 0.
static int line_of(const Session *session, const Player *player)
{
    return player->status != PLAYER_ENDED && g_strcmp0(player->file, session->exercise->file) == 0
               ? player->line
               : 0;
}

// Rows of the source.
typedef struct {
    int selected;    // of the selected player, or else of the first
    int first, last; // of all players; -1 if none is in the file
} PlayerRows;

// All lines of the file, with each player's number beside its line.
static PlayerRows add_source(Text *text, const Session *session, const PlayState *state)
{
    const char *contents = watch_contents(session->watch, NULL);
    g_autoptr(Text) lines = source_highlight(text, contents ? contents : "");
    int gutter = source_gutter_width(text_height(lines));
    PlayerRows rows = {0, -1, -1};
    for (int number = 1; number <= text_height(lines); number++) {
        int row = text_height(text);
        Style style = STYLE_FAINT;
        for (guint i = 0; i < state->players->len; i++) {
            bool here = line_of(session, player_at(state, i)) == number;
            text_addf(text, snippet_style(i), "%s%c", i > 0 ? " " : "", here ? '1' + i : ' ');
            if (here && style != STYLE_SELECTED)
                style = i == session->schedule.selected ? STYLE_SELECTED : STYLE_STRONG;
        }
        text_add(text, STYLE_KEY, style == STYLE_FAINT ? " " : glyph(text, GLYPH_RIGHT));
        source_add_numbered(text, text_line(lines, number - 1), style, number, gutter);
        if (style == STYLE_FAINT)
            continue;
        rows.selected = style == STYLE_SELECTED || rows.first < 0 ? row : rows.selected;
        rows.first = rows.first < 0 ? row : rows.first;
        rows.last = text_height(text) - 1;
    }
    return rows;
}

// The part of the source around all players if there is room, or else around the selected one.
static void add_source_window(Text *text, const Session *session, const PlayState *state, int rows)
{
    g_autoptr(Text) source = text_new_like(text, text->width);
    PlayerRows players = add_source(source, session, state);
    int first = players.last - players.first < rows ? (players.first + players.last + 2 - rows) / 2
                                                    : players.selected - rows / 2;
    first = MIN(first, players.selected) + session->schedule.source_shift * MAX(rows - 1, 1);
    first = CLAMP(first, 0, MAX(text_height(source) - rows, 0));
    for (int row = first; row < MIN(first + rows, text_height(source)); row++) {
        text_add_slice(text, text_line(source, row), 0, text->width);
        text_end_line(text);
    }
}

static void add_cursor(Text *text, bool selected)
{
    text_add(text, STYLE_KEY, selected ? glyph(text, GLYPH_RIGHT) : " ");
}

static void add_players(Text *text, const Session *session, const PlayState *state)
{
    int name_width = 0;
    for (guint i = 0; i < state->players->len; i++) {
        g_autofree char *name = plain_name(player_at(state, i));
        name_width = MAX(name_width, text_measure(name));
    }
    for (guint i = 0; i < state->players->len; i++) {
        const Player *player = player_at(state, i);
        add_cursor(text, i == session->schedule.selected && state->outcome == PLAY_GOES_ON);
        g_autofree char *name = plain_name(player);
        text_addf(text, snippet_style(i), " %u %s ", i + 1, name);
        text_pad_to(text, MIN(name_width + 6, text->width / 2));
        Style style = player->status == PLAYER_WAITING ? STYLE_NOTE
                      : player->status == PLAYER_ENDED ? STYLE_FAINT
                                                       : STYLE_PLAIN;
        if (line_of(session, player) > 0 && player->caller > 0)
            text_paragraphf(text, style, "line %d, called from line %d: %s", player->line, player->caller,
                            player->doing);
        else if (line_of(session, player) > 0)
            text_paragraphf(text, style, "line %d: %s", player->line, player->doing);
        else
            text_paragraph(text, style, player->doing);
    }
}

static void add_options(Text *text, const Session *session, const PlayState *state)
{
    const Player *player = player_at(state, session->schedule.selected);
    text_paragraphf(text, STYLE_NOTE, "CUDA allows more than one outcome here. Choose for %s:", player->name);
    for (guint i = 0; i < player->options->len; i++) {
        add_cursor(text, i == session->schedule.option);
        text_addf(text, STYLE_KEY, " %c ", i < OPTIONS_WITH_KEYS ? 'a' + i : ' ');
        text_paragraph(text, i == session->schedule.option ? STYLE_STRONG : STYLE_PLAIN,
                       player->options->pdata[i]);
    }
}

// As many to a row as fit. A * marks what the last move changed.
static void add_values(Text *text, const PlayState *state)
{
    for (guint i = 0; i < state->values->len; i++) {
        const WatchedValue *value = state->values->pdata[i];
        if (i > 0 &&
            text_column(text) + text_measure(value->name) + text_measure(value->value) + 6 > text->width)
            text_end_line(text);
        text_addf(text, STYLE_CODE, "  %s", value->name);
        text_addf(text, value->changed ? STYLE_PASS : STYLE_PLAIN, " = %s%s", value->value,
                  value->changed ? "*" : " ");
    }
    if (state->values->len > 0)
        text_end_line(text);
}

static bool repeats_earlier_step(const PlayState *state, int index)
{
    const PlayedStep *step = state->log->pdata[index];
    const PlayedStep *earlier = index > 0 ? state->log->pdata[index - 1] : NULL;
    return earlier && earlier->player == step->player && earlier->line == step->line &&
           g_str_equal(earlier->text, step->text);
}

// The last `most` rows. The repeated reads of a spin share one.
static void add_log(Text *text, const PlayState *state, int most)
{
    int count = (int)state->log->len, first = count;
    while (first > 0 && most > 0)
        most -= !repeats_earlier_step(state, --first);
    size_t before = state->left_out;
    for (int i = first, end; i < count; i = end) {
        for (end = i + 1; end < count && repeats_earlier_step(state, end);)
            end++;
        const PlayedStep *step = state->log->pdata[i];
        bool known = step->player >= 0 && step->player < (int)state->players->len;
        if (end - i > 1)
            text_addf(text, STYLE_FAINT, "  steps %zu-%zu: ", before + i + 1, before + end);
        else
            text_addf(text, STYLE_FAINT, "  step %zu: ", before + i + 1);
        int indent = text_column(text);
        g_autoptr(Text) words = text_new_like(text, G_MAXINT / 4);
        g_autofree char *name = known ? plain_name(player_at(state, (guint)step->player)) : NULL;
        if (known)
            text_addf(words, snippet_style((size_t)step->player), "%s ", name);
        text_paragraph(words, STYLE_PLAIN, step->text);
        if (text_height(words) > 0)
            text_add_hanging(text, text_line(words, 0), indent);
    }
}

static void add_goal(Text *text, const Session *session, const PlayState *state)
{
    text_paragraph(text, STYLE_PLAIN,
                   session_has_passed(session)
                       ? "Your file passes. Try to break it, and see what stops you."
                       : "Choose who steps. You win with a wrong result, a hang or a failed assertion.");
    text_paragraph(text, STYLE_FAINT, state->others);
}

static void add_ending(Text *text, const Session *session, const PlayState *state)
{
    const char *what = state->outcome == PLAY_HANG    ? "the program hangs"
                       : state->outcome == PLAY_CRASH ? "the program crashes or fails an assertion"
                                                      : "the result is wrong";
    if (scheduling_is_won(session)) {
        text_paragraphf(text, STYLE_PASS, "%s You win: in your order %s.", glyph(text, GLYPH_TICK), what);
        if (state->ending)
            symptom_render_result(text, state->ending);
        page_add_prompt(text, "q", "See the finding. After your fix, press S to play again.");
    } else if (state->outcome != PLAY_RIGHT && (!state->order_matters || state->moves == 0)) {
        text_paragraphf(text, STYLE_NOTE, "This is not a win: %s%s.", what,
                        state->moves == 0 ? " before you can choose any step"
                                          : ", but no order that the simulator tried goes right");
        page_add_prompt(text, "q", "Go back. First fix the bug that does not depend on the order.");
    } else if (state->outcome != PLAY_RIGHT) {
        text_paragraphf(text, STYLE_NOTE,
                        "In the simulator's own order %s. To win, choose the steps yourself.", what);
        page_add_prompt(text, "u", "Undo.");
    } else {
        text_paragraph(text, STYLE_NOTE, "In this order the result is right.");
        page_add_prompt(text, "u", "Undo a move, or press x to start again.");
    }
    if (state->outcome == PLAY_HANG) {
        glyph_heading(text, "Who waits");
        add_players(text, session, state);
    }
    bool table_first = state->log->len > LONG_LOG;
    if (state->ending && table_first)
        symptom_render_table(text, state->ending);
    if (state->log->len > 0)
        glyph_heading(text, "The steps");
    if (state->left_out > 0)
        text_paragraphf(text, STYLE_FAINT, "The list is long, so it leaves out the steps before step %zu.",
                        state->left_out + 1);
    add_log(text, state, (int)state->log->len);
    if (state->ending && !table_first)
        symptom_render_table(text, state->ending);
}

// All but the source. `log_steps` is how many of the latest steps to list.
static void add_panel(Text *text, const Session *session, const PlayState *state, bool headings,
                      int log_steps)
{
    if (headings)
        glyph_heading(text, "Who steps next?");
    if (session->schedule.choosing)
        add_options(text, session, state);
    else
        add_players(text, session, state);
    if (headings && state->values->len > 0)
        glyph_heading(text, "Memory");
    add_values(text, state);
    if (headings && state->log->len > 0)
        glyph_heading(text, "Steps so far");
    add_log(text, state, log_steps);
}

static void render_wide(Text *text, const Session *session, const PlayState *state, int height)
{
    int code_columns = MIN(CODE_COLUMNS, text->width * 3 / 5);
    g_autoptr(Text) left = text_new_like(text, code_columns);
    g_autoptr(Text) right = text_new_like(text, text->width - code_columns - COLUMN_GAP);
    add_source_window(left, session, state, height);
    if (state->outcome == PLAY_GOES_ON) {
        add_goal(right, session, state);
        add_panel(right, session, state, true, MAX((height - text_height(right)) / 3, 1));
    } else {
        add_ending(right, session, state);
    }
    text_beside(text, left, right, code_columns + COLUMN_GAP);
}

// The source takes the rows that the panel leaves, and the panel stays at the bottom as it changes.
static void render_narrow(Text *text, const Session *session, const PlayState *state, int height)
{
    if (state->outcome != PLAY_GOES_ON) {
        add_ending(text, session, state);
        return;
    }
    g_autoptr(Text) panel = text_new_like(text, text->width);
    text_repeat(panel, STYLE_FAINT, glyph(text, GLYPH_HORIZONTAL), text->width);
    text_end_line(panel);
    add_panel(panel, session, state, false, session->schedule.choosing ? 0 : NARROW_LOG_STEPS);
    if (state->moves == 0)
        add_goal(panel, session, state);
    add_source_window(text, session, state, MAX(height - text_height(panel), FEWEST_CODE_ROWS));
    text_append(text, panel);
}

int schedule_page_render(Text *text, const Session *session, int height)
{
    const PlayState *state = scheduling_state(session);
    const char *problem = session->problem ? session->problem : session->schedule.problem;
    if (state)
        (text->width >= TWO_COLUMNS ? render_wide : render_narrow)(text, session, state, height);
    else if (problem)
        text_paragraphf(text, STYLE_PLAIN, "The program cannot be stepped through: %s", problem);
    else
        text_paragraph(text, STYLE_FAINT, "Building and starting the program...");
    return 0;
}

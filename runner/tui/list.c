#include "tui/list.h"

#include "report/glyph.h"
#include "report/markdown.h"
#include "tui/sweep.h"
#include "tui/terminal.h"

#include <string.h>

enum {
    BAR_WIDTH = 12,
    COUNT_WIDTH = 6,
    STATE_COLUMN = 2,
    ID_COLUMN = 13,
    LONGEST_SEARCH = 60,
    COLUMNS_FOR_ACHIEVEMENTS = 70
};

// Every word of the search must be somewhere in the exercise's names.
static bool matches(const Exercise *exercise, const char *search)
{
    g_autofree char *names = g_strjoin(" ", exercise->id, exercise->title, exercise->chapter->title, NULL);
    g_autofree char *folded_names = g_utf8_casefold(names, -1);
    g_autofree char *folded_search = g_utf8_casefold(search, -1);
    g_auto(GStrv) words = g_strsplit(folded_search, " ", -1);
    for (char **word = words; *word; word++)
        if (!strstr(folded_names, *word))
            return false;
    return true;
}

static GPtrArray *shown_exercises(const Session *session)
{
    const ListState *list = &session->list;
    const GPtrArray *all = session->workspace->exercises;
    GPtrArray *shown = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        bool done = session_is_done(session, all->pdata[i]);
        if (list->filter != (done ? FILTER_PENDING : FILTER_DONE) &&
            matches(all->pdata[i], list->search->str))
            g_ptr_array_add(shown, all->pdata[i]);
    }
    return shown;
}

static int selected_index(const Session *session, GPtrArray *shown)
{
    guint index = 0;
    return g_ptr_array_find(shown, session->list.selected, &index) ? (int)index : 0;
}

const Exercise *list_selected(const Session *session)
{
    g_autoptr(GPtrArray) shown = shown_exercises(session);
    return shown->len > 0 ? shown->pdata[selected_index(session, shown)] : NULL;
}

void list_move(Session *session, int rows)
{
    g_autoptr(GPtrArray) shown = shown_exercises(session);
    int index = selected_index(session, shown) + rows;
    if (shown->len > 0)
        session->list.selected = shown->pdata[CLAMP(index, 0, (int)shown->len - 1)];
    session_changed(session);
}

static bool starts_chapter(const GPtrArray *shown, guint index)
{
    const Exercise *const *exercises = (const Exercise *const *)shown->pdata;
    return index == 0 || exercises[index]->chapter != exercises[index - 1]->chapter;
}

const Exercise *list_at_line(const Session *session, int line)
{
    g_autoptr(GPtrArray) shown = shown_exercises(session);
    for (guint i = 0; i < shown->len; i++, line--) {
        if (starts_chapter(shown, i))
            line -= i == 0 ? 1 : 2;
        if (line == 0)
            return shown->pdata[i];
    }
    return NULL;
}

static void add_chapter(Text *text, const Session *session, const Chapter *chapter)
{
    const GPtrArray *all = session->workspace->exercises;
    int done = 0, total = 0;
    for (guint i = 0; i < all->len; i++) {
        const Exercise *exercise = all->pdata[i];
        total += exercise->chapter == chapter;
        done += exercise->chapter == chapter && session_is_done(session, exercise);
    }
    g_autoptr(Text) title = text_new_like(text, text->width);
    text_addf(title, STYLE_HEADING, "%s\n", chapter->title);
    int bar = MIN(BAR_WIDTH, text->width / 6);
    text_gap(text);
    text_add_clipped(text, text_line(title, 0), text->width - bar - COUNT_WIDTH - 1);
    text_pad_to(text, text->width - bar - COUNT_WIDTH);
    glyph_progress_bar(text, done, total, bar);
    text_addf(text, done == total ? STYLE_PASS : STYLE_PLAIN, " %2d/%d\n", done, total);
}

static void add_exercise(Text *text, const Session *session, const Exercise *exercise, bool selected,
                         int id_width)
{
    g_autoptr(Text) row = text_new_like(text, text->width);
    text_add(row, STYLE_KEY, selected ? glyph(text, GLYPH_RIGHT) : "");
    text_pad_to(row, STATE_COLUMN);
    if (exercise == sweep_current(session))
        text_addf(row, STYLE_NOTE, "%s checking", glyph(text, GLYPH_STEP));
    else if (session_is_done(session, exercise))
        text_addf(row, STYLE_PASS, "%s done", glyph(text, GLYPH_TICK));
    else
        text_addf(row, STYLE_FAINT, "%s pending", glyph(text, GLYPH_DOT));
    text_pad_to(row, ID_COLUMN);
    bool current = exercise == session->exercise;
    text_addf(row,
              selected  ? STYLE_SELECTED
              : current ? STYLE_STRONG
                        : STYLE_PLAIN,
              " %-*s ", id_width, exercise->id);
    text_addf(row, current ? STYLE_STRONG : STYLE_PLAIN, " %s", exercise->title);
    text_add(row, STYLE_FAINT, current ? "  (open)" : "");
    g_autofree char *achievements = workspace_achievements(session->workspace, exercise);
    int reserved = *achievements && text->width >= COLUMNS_FOR_ACHIEVEMENTS ? text_measure(achievements) : 0;
    text_add_clipped(text, text_line(row, 0), text->width - reserved - (reserved > 0));
    if (reserved > 0) {
        text_pad_to(text, text->width - reserved);
        text_add(text, STYLE_PASS, achievements);
    }
    text_end_line(text);
}

int list_render(Text *text, const Session *session)
{
    g_autoptr(GPtrArray) shown = shown_exercises(session);
    int id_width = 0;
    for (guint i = 0; i < shown->len; i++)
        id_width = MAX(id_width, text_measure(((const Exercise *)shown->pdata[i])->id));
    int selected = selected_index(session, shown);
    int selected_line = 0;
    for (guint i = 0; i < shown->len; i++) {
        const Exercise *exercise = shown->pdata[i];
        if (starts_chapter(shown, i))
            add_chapter(text, session, exercise->chapter);
        if ((int)i == selected)
            selected_line = text_height(text);
        add_exercise(text, session, exercise, (int)i == selected, id_width);
    }
    if (shown->len == 0)
        text_paragraph(text, STYLE_FAINT, "No exercise matches. Esc shows them all.");
    return selected_line;
}

void list_render_preview(Text *text, const Session *session)
{
    const Exercise *exercise = list_selected(session);
    if (!exercise)
        return;
    g_autofree char *file = workspace_file(session->workspace, exercise);
    text_paragraph(text, STYLE_HEADING, exercise->title);
    text_paragraph(text, STYLE_FAINT, file);
    text_gap(text);
    markdown_render(text, exercise->story);
}

void list_clear_filters(Session *session)
{
    g_string_truncate(session->list.search, 0);
    session->list.filter = FILTER_ALL;
    session->list.typing = false;
    session_changed(session);
}

void list_toggle(Session *session)
{
    list_clear_filters(session);
    session->list.selected = session->exercise;
    session_show(session, session->view == VIEW_LIST ? session->last_tab : VIEW_LIST);
}

void list_toggle_filter(Session *session, ListFilter filter)
{
    session->list.filter = session->list.filter == filter ? FILTER_ALL : filter;
    session_count_done(session);
}

void list_start_search(Session *session)
{
    if (session->view != VIEW_LIST)
        list_toggle(session);
    g_string_truncate(session->list.search, 0);
    session->list.typing = true;
    session_changed(session);
}

void list_type_in_search(Session *session, gunichar key)
{
    GString *search = session->list.search;
    if (key == '\r')
        session->list.typing = false;
    else if (key == INPUT_ESCAPE)
        list_clear_filters(session);
    else if (key == INPUT_UP || key == INPUT_DOWN)
        list_move(session, key == INPUT_UP ? -1 : 1);
    else if (key == CONTROL('U'))
        g_string_truncate(search, 0);
    else if (key == INPUT_BACKSPACE && search->len > 0)
        g_string_truncate(search, (gsize)(g_utf8_prev_char(search->str + search->len) - search->str));
    else if (g_unichar_validate(key) && g_unichar_isprint(key) && search->len < LONGEST_SEARCH)
        g_string_append_unichar(search, key);
    session_changed(session);
}

void list_open_selected(Session *session)
{
    const Exercise *exercise = list_selected(session);
    if (exercise == session->exercise)
        session_show(session, session->last_tab);
    else if (exercise)
        session_open(session, exercise);
}

#include "tui/kind_menu.h"

#include "report/glyph.h"
#include "report/source.h"

enum { NAME_WIDTH = 18 };

static size_t choice_count(const Session *session)
{
    return bug_kind_count(session->review.round != NULL);
}

void kind_menu_open(Session *session)
{
    session->kind_selected = 0;
    session->pages[VIEW_KINDS].scroll = 0;
    session_show(session, VIEW_KINDS);
}

void kind_menu_close(Session *session)
{
    session_show(session, session->review.round ? VIEW_REVIEW : VIEW_TASK);
}

void kind_menu_move(Session *session, int rows)
{
    session->kind_selected =
        (size_t)CLAMP((int)session->kind_selected + rows, 0, (int)choice_count(session) - 1);
    session_changed(session);
}

bool kind_menu_select_by_key(Session *session, gunichar key)
{
    for (size_t i = 0; i < choice_count(session); i++)
        if ((gunichar)BUG_KINDS[i].key == key) {
            session->kind_selected = i;
            return true;
        }
    return false;
}

static void add_marked_lines(Text *text, const Session *session)
{
    const Marks *marks = &session->guess.marks;
    const char *contents = watch_contents(session->watch, NULL);
    g_autoptr(Text) lines = source_highlight(text, contents ? contents : "");
    for (int i = 0; i < marks->count && marks->lines[i] <= text_height(lines); i++) {
        source_gutter(text, STYLE_FAIL, marks->lines[i], source_gutter_width(text_height(lines)));
        text_add_clipped(text, text_line(lines, marks->lines[i] - 1), text->width - text_column(text));
        text_end_line(text);
    }
}

int kind_menu_render(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    if (!session->review.round)
        add_marked_lines(text, session);
    glyph_heading(text, session->review.round ? "Why do you reject the patch?" : "What kind of bug is it?");
    int first_row = text_height(text);
    for (size_t i = 0; i < choice_count(session); i++) {
        bool selected = i == session->kind_selected;
        g_autoptr(Text) row = text_new_like(text, text->width);
        text_addf(row, STYLE_KEY, "%s %c ", selected ? glyph(text, GLYPH_RIGHT) : " ", BUG_KINDS[i].key);
        text_addf(row, selected ? STYLE_SELECTED : STYLE_STRONG, " %-*s ", NAME_WIDTH, BUG_KINDS[i].name);
        text_addf(row, STYLE_PLAIN, " %s\n", BUG_KINDS[i].description);
        text_add_clipped(text, text_line(row, 0), text->width);
        text_end_line(text);
    }
    return first_row + (int)session->kind_selected;
}

#include "tui/task_page.h"

#include "report/glyph.h"
#include "report/markdown.h"
#include "report/snippet.h"
#include "report/source.h"
#include "tui/guessing.h"
#include "tui/pages.h"
#include "tui/scheduling.h"

#include <string.h>

static bool opens_chapter(const Session *session)
{
    const Chapter *chapter = session->exercise->chapter;
    return chapter->exercises->pdata[0] == session->exercise &&
           g_file_test(chapter->lesson_path, G_FILE_TEST_EXISTS);
}

static Style style_of_line(const Session *session, int file, int number)
{
    const Finding *fault = session_fault(session);
    for (size_t i = 0; fault && i < fault->site_count; i++)
        if (fault->sites[i].line == number && session_file_index(session, fault->sites[i].file) == file)
            return snippet_style(i);
    return STYLE_FAINT;
}

// Adds what stands left of the line's number, and gives the number's style.
static Style add_margin(Text *text, const Session *session, int file, int number, bool marking)
{
    Style style = style_of_line(session, file, number);
    if (!marking) {
        text_add(text, style, style == STYLE_FAINT ? " " : glyph(text, GLYPH_RIGHT));
        return style;
    }
    bool cursor = number == session->guess.cursor, marked = marks_have(&session->guess.marks, number);
    text_add(text, STYLE_KEY, cursor ? glyph(text, GLYPH_RIGHT) : " ");
    text_add(text, STYLE_FAIL, marked ? glyph(text, GLYPH_STEP) : " ");
    return cursor ? STYLE_SELECTED : marked ? STYLE_FAIL : style;
}

// Appends to `starts`, unless that is NULL, the row where each line starts.
static void add_file(Text *text, const Session *session, int file, bool marking, GArray *starts)
{
    const char *contents = watch_text(session->watch, (size_t)file);
    if (!contents)
        return;
    g_autofree char *folder = workspace_folder(session->exercise);
    g_autofree char *heading =
        g_strconcat(folder, "/", session->exercise->files[file],
                    marking ? ": mark the lines at fault" : ": each save is judged", NULL);
    glyph_heading(text, heading);
    g_autoptr(Text) lines = source_highlight(text, contents);
    int gutter = source_gutter_width(text_height(lines));
    for (int number = 1; number <= text_height(lines); number++) {
        int row = text_height(text);
        if (starts)
            g_array_append_val(starts, row);
        Style style = add_margin(text, session, file, number, marking);
        source_add_numbered(text, text_line(lines, number - 1), style, number, gutter);
    }
}

void task_page_add_file(Text *text, const Session *session)
{
    for (int file = 0; session->exercise->files[file]; file++)
        add_file(text, session, file, false, NULL);
}

static void add_writing_prompt(Text *text, const Exercise *exercise)
{
    bool any = false;
    for (size_t i = 0; i < exercise->case_count; i++)
        any |= exercise->cases[i].goal_count > 0;
    page_add_prompt(text, "e",
                    any ? "Fill in the stub below. It must be right, free of races, and parallel."
                        : "Fill in the stub below. It must be right and free of races.");
}

// Gives the row where each line of the file starts.
static GArray *lay_out(Text *text, const Session *session)
{
    const Exercise *exercise = session->exercise;
    text_paragraph(text, STYLE_HEADING, exercise->title);
    g_autoptr(Text) story = text_new_like(text, text->width);
    markdown_render(story, exercise->story);
    text_append(text, story);
    if (opens_chapter(session))
        page_add_prompt(text, "2", "A new chapter starts here: read its lesson.");
    if (exercise->task == TASK_WRITE)
        add_writing_prompt(text, exercise);
    if (scheduling_is_asked_for(session))
        page_add_prompt(text, "S", "First break it: be the scheduler, and make it go wrong. Then fix it.");
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(int));
    if (exercise_is_lab(exercise))
        task_page_add_file(text, session);
    else
        add_file(text, session, 0, guessing_is_open(session), starts);
    return starts;
}

int task_page_render(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    g_autoptr(GArray) starts = lay_out(text, session);
    return starts->len > 0 ? g_array_index(starts, int, MIN((guint)session->guess.cursor, starts->len) - 1)
                           : 0;
}

int task_page_todo_row(const Text *model, const Session *session)
{
    const char *contents = watch_contents(session->watch, NULL);
    const char *todo = contents ? strstr(contents, "TODO") : NULL;
    if (!todo)
        return -1;
    guint index = 0;
    for (const char *p = contents; p < todo; p++)
        index += *p == '\n';
    g_autoptr(Text) text = text_new_like(model, model->width);
    g_autoptr(GArray) starts = lay_out(text, session);
    return index < starts->len ? g_array_index(starts, int, index) : -1;
}

int task_page_line_at(const Session *session, int row)
{
    const Text *drawn = session->pages[VIEW_TASK].text;
    if (!drawn || row >= text_height(drawn))
        return 0;
    g_autoptr(Text) text = text_new_like(drawn, drawn->width);
    g_autoptr(GArray) starts = lay_out(text, session);
    guint line = 0;
    while (line < starts->len && g_array_index(starts, int, line) <= row)
        line++;
    return (int)line;
}

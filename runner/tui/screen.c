#include "tui/screen.h"

#include "report/glyph.h"
#include "report/style.h"
#include "tui/footer.h"
#include "tui/guessing.h"
#include "tui/list.h"
#include "tui/pages.h"
#include "tui/reviewing.h"
#include "tui/status.h"
#include "tui/task_page.h"

enum {
    FEWEST_COLUMNS = 24,
    FEWEST_ROWS = 6,
    TWO_PANES_COLUMNS = 150,
    NARROWEST_READING_PANE = 91, // 80 columns of code, its line numbers and marks, and the margins
    WIDEST_READING_PANE = 96,
    ALL_TABS_COLUMNS = 79,
    SPACED_TABS_COLUMNS = 88,
    TABS_ROW = 1,
    BODY_ROW = 2,
    ROWS_FOR_GLANCE = 20,
    ROWS_FOR_LONG_GLANCE = 32,
    SHORT_GLANCE = 2,
    LONG_GLANCE = 5,
    BAR_WIDTH = 20,
};

typedef struct {
    ViewId view;
    int column, width; // margins included
} Pane;

// Returns how many there are. The list leaves the rest of a wide screen to its preview.
static int arrange(const Session *session, ScreenSize size, Pane panes[2])
{
    panes[0] = (Pane){session->view, 0, size.columns};
    if (size.columns < TWO_PANES_COLUMNS || session->view > VIEW_LIST)
        return 1;
    if (session->view == VIEW_LIST) {
        panes[0].width = MIN(size.columns * 3 / 5, WIDEST_READING_PANE);
        return 1;
    }
    int split = CLAMP(size.columns * 9 / 20, NARROWEST_READING_PANE, WIDEST_READING_PANE);
    panes[0] = (Pane){session->sides[0], 0, split};
    panes[1] = (Pane){session->sides[1], split + 1, size.columns - split - 1};
    return 2;
}

bool screen_shows(const Session *session, ScreenSize size, ViewId view)
{
    Pane panes[2];
    int count = arrange(session, size, panes);
    return panes[0].view == view || panes[count - 1].view == view;
}

static void add_rule_to(Text *text, int column)
{
    text_repeat(text, STYLE_FAINT, glyph(text, GLYPH_HORIZONTAL), column - text_column(text));
}

// One row, with `left` cut short if `right` needs its room.
static void add_both_ends(Text *text, Text *left, Text *right, bool ruled)
{
    text_end_line(left);
    text_end_line(right);
    int right_width = text_line(right, 0)->width;
    if (right_width > text->width / 2)
        right_width = 0;
    text_add_clipped(text, text_line(left, 0), text->width - right_width - 1);
    if (ruled)
        add_rule_to(text, text->width - right_width);
    text_pad_to(text, text->width - right_width);
    text_add_slice(text, text_line(right, 0), 0, right_width);
    text_end_line(text);
}

static void add_header(Text *text, const Session *session)
{
    const Workspace *workspace = session->workspace;
    const Exercise *exercise = session->review.round ? reviewing_exercise(session) : session->exercise;
    g_autoptr(Text) left = text_new_like(text, text->width);
    g_autoptr(Text) right = text_new_like(text, text->width);
    int done = (int)g_hash_table_size(session->done);
    int total = (int)workspace->exercises->len;
    glyph_progress_bar(right, done, total, MIN(BAR_WIDTH, text->width / 8));
    text_addf(right, STYLE_PLAIN, " %d/%d ", done, total);

    const char *title = workspace->assignment ? workspace->assignment->title : workspace->book->title;
    text_addf(left, STYLE_HEADING, " %s  ", title ? title : "Warpbook");
    int needed = text_measure(exercise->chapter->title) + text_measure(exercise->id) + 6;
    if (text_column(left) + needed + text_column(right) <= text->width)
        text_addf(left, STYLE_PLAIN, "%s %s ", exercise->chapter->title, glyph(text, GLYPH_RIGHT));
    text_add(left, STYLE_STRONG, exercise->id);
    if (session_is_done(session, exercise))
        text_addf(left, STYLE_PASS, " %s", glyph(text, GLYPH_TICK));
    add_both_ends(text, left, right, false);
}

// Notes in `ends` the column after each tab.
static void add_tabs(Text *text, const Session *session, ScreenSize size, int ends[TAB_COUNT])
{
    Pane panes[2];
    bool two_panes = arrange(session, size, panes) == 2;
    for (ViewId view = 0; view < TAB_COUNT; view++) {
        if (two_panes && view == VIEW_VERDICT) {
            add_rule_to(text, panes[0].width);
            glyph_add(text, STYLE_FAINT, GLYPH_BRANCH_DOWN);
        }
        bool shown = screen_shows(session, size, view);
        add_rule_to(text, text_column(text) + (size.columns >= SPACED_TABS_COLUMNS || view == 0));
        if (shown) {
            text_addf(text, view == session->view ? STYLE_SELECTED : STYLE_HEADING, "[%d %s]", view + 1,
                      page_title(view));
        } else {
            text_addf(text, STYLE_FAINT, " %d ", view + 1);
            if (size.columns >= ALL_TABS_COLUMNS)
                text_addf(text, STYLE_PLAIN, "%s ", page_title(view));
        }
        ends[view] = text_column(text);
    }
}

static void add_overlay_title(Text *text, const Session *session)
{
    const ListState *list = &session->list;
    add_rule_to(text, 1);
    text_addf(text, STYLE_SELECTED, "[%s]", page_title(session->view));
    if (session->view != VIEW_LIST)
        return;
    if (list->filter != FILTER_ALL)
        text_addf(text, STYLE_NOTE, " only %s ", list->filter == FILTER_DONE ? "done" : "pending");
    if (list->typing || list->search->len > 0)
        text_addf(text, STYLE_NOTE, " /%s%s ", list->search->str, list->typing ? "_" : "");
}

static void add_top_rule(Text *text, const Session *session, ScreenSize size)
{
    int ends[TAB_COUNT];
    if (session->view < TAB_COUNT)
        add_tabs(text, session, size, ends);
    else
        add_overlay_title(text, session);
    add_rule_to(text, size.columns);
    text_end_line(text);
}

static void scroll_within_bounds(PageState *page, bool follows_cursor)
{
    // The margin keeps what is next to the cursor in sight, such as a chapter's heading in the list.
    int margin = MIN(2, (page->height - 1) / 2);
    if (follows_cursor)
        page->scroll = CLAMP(page->scroll, page->anchor + margin - page->height + 1, page->anchor - margin);
    else if (page->seek)
        page->scroll = page->anchor;
    page->seek = false;
    page->scroll = CLAMP(page->scroll, 0, MAX(text_height(page->text) - page->height, 0));
}

static const PageState *lay_out(Session *session, const Text *model, const Pane *pane, int height)
{
    PageState *page = &session->pages[pane->view];
    if (!page->text || page->text->width != pane->width - 2 || page->height != height) {
        // A new size, or a reply under the page, must not push the cursor out of sight.
        page->seek |= pane->view == VIEW_TASK && page->height != height && session->guess.has_moved &&
                      guessing_is_open(session);
        text_free(page->text);
        page->text = text_new_like(model, pane->width - 2);
        page->height = height;
        page->anchor = page_render(page->text, session, pane->view, height);
    }
    scroll_within_bounds(page, pane->view == VIEW_LIST || pane->view == VIEW_KINDS ||
                                   (pane->view == VIEW_TASK && page->seek));
    return page;
}

static void add_pane_row(Text *text, const Text *content, int line, int column)
{
    if (column > 0) {
        text_pad_to(text, column - 1);
        glyph_add(text, STYLE_FAINT, GLYPH_VERTICAL);
    }
    text_pad_to(text, column + 1);
    if (line < text_height(content))
        text_add_clipped(text, text_line(content, line), content->width);
}

static void add_body(Text *text, Session *session, ScreenSize size, int height)
{
    Pane panes[2];
    int count = arrange(session, size, panes);
    const PageState *left = lay_out(session, text, &panes[0], height);
    const PageState *right = count == 2 ? lay_out(session, text, &panes[1], height) : NULL;
    int split = panes[0].width + 1;
    g_autoptr(Text) preview = text_new_like(text, size.columns - split - 2);
    if (!right && split < size.columns)
        list_render_preview(preview, session);
    for (int row = 0; row < height; row++) {
        add_pane_row(text, left->text, left->scroll + row, 0);
        if (split < size.columns)
            add_pane_row(text, right ? right->text : preview, (right ? right->scroll : 0) + row, split);
        text_end_line(text);
    }
}

static void add_status(Text *text, const Session *session)
{
    g_autoptr(Text) left = text_new_like(text, text->width);
    g_autoptr(Text) right = text_new_like(text, text->width);
    add_rule_to(left, 1);
    text_add(left, STYLE_PLAIN, " ");
    status_add_state(left, session);
    text_add(left, STYLE_PLAIN, " ");
    const PageState *page = &session->pages[session->view];
    bool more = page->scroll + page->height < text_height(page->text);
    if (more || page->scroll > 0) {
        text_addf(right, STYLE_KEY, " %s%s", page->scroll > 0 ? glyph(text, GLYPH_UP) : "",
                  more ? glyph(text, GLYPH_DOWN) : "");
        text_add(right, STYLE_PLAIN, more ? " more " : " end ");
        add_rule_to(right, text_column(right) + 1);
    }
    add_both_ends(text, left, right, true);
}

static void add_question(Text *text, const Session *session)
{
    if (session->question == QUESTION_RESET)
        text_paragraphf(text, STYLE_NOTE, "Reset %s to its starter? Your version is kept as a backup.",
                        session->asked_about->file);
    else if (session->question == QUESTION_SCHEDULE)
        text_paragraph(text, STYLE_NOTE,
                       "The scheduler shows the threads and the memory that the bug involves, so it counts "
                       "as a hint. Open it?");
    else if (session->question == QUESTION_SOLUTION)
        text_paragraph(text, STYLE_NOTE, "Your file has not passed yet. Show the model answer anyway?");
}

// The line that the task asks to change matters more than a glance at the finding.
static bool glance_hides_todo(const Text *glance, const Session *session, ScreenSize size)
{
    if (session->view != VIEW_TASK || text_height(glance) == 0 || !session_fault(session))
        return false;
    int rows = size.rows - BODY_ROW - 2, todo = task_page_todo_row(glance, session);
    return todo < rows && todo >= rows - text_height(glance);
}

// All that lies under the status row.
static Text *compose_foot(const Text *model, const Session *session, ScreenSize size)
{
    g_autoptr(Text) remarks = text_new_like(model, size.columns - 2);
    add_question(remarks, session);
    if (session->guess.reply && session->view < TAB_COUNT)
        text_paragraph(remarks, STYLE_NOTE, session->guess.reply);
    if (session->message->len > 0)
        text_paragraph(remarks, STYLE_NOTE, session->message->str);
    g_autoptr(Text) glance = text_new_like(model, remarks->width);
    if (size.rows >= ROWS_FOR_GLANCE && !screen_shows(session, size, session->sides[1]) &&
        (session->view == VIEW_TASK || session->view == VIEW_HINTS) && !session->guess.reply)
        status_add_glance(glance, session, size.rows >= ROWS_FOR_LONG_GLANCE ? LONG_GLANCE : SHORT_GLANCE);

    Text *foot = text_new_like(model, remarks->width);
    int room = (size.rows - FEWEST_ROWS) / 2 + 1;
    if (text_height(glance) + text_height(remarks) <= room && !glance_hides_todo(glance, session, size))
        text_append(foot, glance);
    for (int i = 0; i < MIN(text_height(remarks), room); i++)
        text_add_wrapped(foot, text_line(remarks, i));
    footer_render(foot, session);
    return foot;
}

Text *screen_compose(Session *session, ScreenSize size)
{
    Text *screen = text_new(size.columns, style_locale_is_ascii());
    if (size.columns < FEWEST_COLUMNS || size.rows < FEWEST_ROWS) {
        text_paragraph(screen, STYLE_PLAIN, "Too small for Warpbook");
        return screen;
    }
    g_autoptr(Text) foot = compose_foot(screen, session, size);
    add_header(screen, session);
    add_top_rule(screen, session, size);
    add_body(screen, session, size, size.rows - BODY_ROW - 1 - text_height(foot));
    add_status(screen, session);
    text_pad_to(screen, 1);
    text_append(screen, foot);
    return screen;
}

bool screen_find(const Session *session, ScreenSize size, const InputEvent *mouse, MouseTarget *target)
{
    if (mouse->row == TABS_ROW && session->view < TAB_COUNT) {
        g_autoptr(Text) row = text_new(size.columns, true);
        int ends[TAB_COUNT];
        add_tabs(row, session, size, ends);
        *target = (MouseTarget){.tab = true};
        while (target->view < TAB_COUNT && mouse->column >= ends[target->view])
            target->view++;
        return target->view < TAB_COUNT;
    }
    Pane panes[2];
    int count = arrange(session, size, panes);
    ViewId view = panes[count == 2 && mouse->column >= panes[1].column].view;
    *target = (MouseTarget){view, false, session->pages[view].scroll + mouse->row - BODY_ROW};
    return mouse->row >= BODY_ROW && mouse->row < BODY_ROW + session->pages[view].height;
}

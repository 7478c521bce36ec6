#include "tui/requests.h"

#include "tui/editor.h"
#include "tui/guessing.h"
#include "tui/keys.h"
#include "tui/kind_menu.h"
#include "tui/list.h"
#include "tui/replaying.h"
#include "tui/reviewing.h"
#include "tui/scheduling.h"
#include "tui/screen.h"
#include "tui/sweep.h"

#include <string.h>

enum { FAR = 1 << 24, WHEEL_ROWS = 3 };

static void scroll_by(Session *session, ViewId view, int rows)
{
    PageState *page = &session->pages[view];
    int last = page->text ? MAX(text_height(page->text) - page->height, 0) : FAR;
    page->scroll = CLAMP(page->scroll + rows, 0, last);
}

static void move_by(Session *session, ViewId view, int rows)
{
    if (view == VIEW_LIST)
        list_move(session, rows);
    else if (view == VIEW_REPLAY)
        replaying_step(session, rows);
    else if (view == VIEW_KINDS)
        kind_menu_move(session, rows);
    else if (view != VIEW_TASK || !guessing_move_cursor(session, rows))
        scroll_by(session, view, rows);
}

static void turn_page(Session *session, int direction)
{
    int rows = direction * MAX(session->pages[session->view].height - 2, 1);
    if (session->view == VIEW_REPLAY)
        scroll_by(session, session->view, rows);
    else
        move_by(session, session->view, rows);
}

typedef struct {
    size_t file; // among the exercise's
    int line;
} EditPlace;

// The cursor's line if the learner has moved it, else the fault's line in a file of their own, else the first
// TODO.
static EditPlace place_to_edit(const Session *session)
{
    if (session->view == VIEW_TASK && guessing_is_open(session) && session->guess.has_moved)
        return (EditPlace){0, session->guess.cursor};
    const Finding *fault = session_fault(session);
    for (size_t i = 0; fault && i < fault->site_count; i++) {
        int file = session_file_index(session, fault->sites[i].file);
        if (fault->sites[i].line > 0 && file >= 0)
            return (EditPlace){(size_t)file, fault->sites[i].line};
    }
    for (size_t file = 0; session->exercise->files[file]; file++) {
        const char *contents = watch_text(session->watch, file);
        const char *todo = contents ? strstr(contents, "TODO") : NULL;
        int line = 1;
        for (const char *p = contents; todo && p < todo; p++)
            line += *p == '\n';
        if (todo)
            return (EditPlace){file, line};
    }
    return (EditPlace){0, 1};
}

static void edit(Session *session)
{
    EditPlace place = place_to_edit(session);
    g_autofree char *path = session_path(session, place.file);
    g_autoptr(GError) error = NULL;
    editor_run(path, place.line, &error);
    session_complain(session, error);
    watch_check(session->watch);
}

static void run(Session *session)
{
    if (!watch_check(session->watch))
        session_judge(session);
    session_show(session, VIEW_VERDICT);
}

static void go_to_next(Session *session)
{
    session_count_done(session);
    const Exercise *left = session->exercise;
    const Exercise *next = workspace_next_pending(session->workspace, left);
    if (!next || next == left) {
        session_say(session, next ? "This is the only exercise left." : "Every exercise is done.");
        return;
    }
    if (!session_is_done(session, left))
        session_say(session, "Skipped %s, which stays pending.", left->id);
    session_open(session, next);
}

// Hints already earned are shown again before another is given away.
static void hint(Session *session)
{
    Workspace *workspace = session->workspace;
    g_autoptr(GError) error = NULL;
    bool in_sight = screen_shows(session, terminal_size(), VIEW_HINTS);
    if (workspace_offers_hints(workspace, session->exercise, NULL) && !guessing_holds_back_hints(session) &&
        (in_sight || workspace_hints_shown(workspace, session->exercise) == 0))
        workspace_reveal_hint(workspace, session->exercise, &error);
    session_complain(session, error);
    session->pages[VIEW_HINTS].seek = true;
    session_show(session, VIEW_HINTS);
}

static void show_replay(Session *session)
{
    const Finding *fault = session_fault(session);
    for (guint i = 0; fault && !fault->witness && i < session->verdict->findings.count; i++) {
        const Finding *other = verdict_finding(session->verdict, i);
        if (other->witness && other->consequence_of == NO_ROOT && session_shows_finding(session, i)) {
            session->fault = i;
            replaying_rewind(session);
            break;
        }
    }
    session_show(session, VIEW_REPLAY);
}

static void show_solution(Session *session)
{
    if (workspace_offers_solution(session->workspace, session->exercise, NULL) &&
        !session->solution_confirmed && !session_is_done(session, session->exercise))
        session->question = QUESTION_SOLUTION;
    else
        session_show(session, VIEW_SOLUTION);
}

static void ask_to_reset(Session *session)
{
    session->asked_about = session->view == VIEW_LIST ? list_selected(session) : session->exercise;
    if (session->asked_about)
        session->question = QUESTION_RESET;
}

static void reset(Session *session, const Exercise *exercise)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *backup = NULL;
    if (!workspace_reset(session->workspace, exercise, &backup, &error)) {
        session_complain(session, error);
    } else if (backup) {
        g_autofree char *root = g_strconcat(session->workspace->root, "/", NULL);
        session_say(session, "Reset. Your version is in %s",
                    backup + (g_str_has_prefix(backup, root) ? strlen(root) : 0));
    } else {
        session_say(session, "%s is now as it started.", exercise->file);
    }
    watch_check(session->watch);
    session_update_hidden(session);
    session_count_done(session);
}

static void answer(Session *session, gunichar key)
{
    Question question = session->question;
    session->question = QUESTION_NONE;
    if (key != 'y' && key != 'Y')
        return;
    if (question == QUESTION_RESET) {
        reset(session, session->asked_about);
    } else if (question == QUESTION_SCHEDULE) {
        scheduling_open(session);
    } else {
        session->solution_confirmed = true;
        session_record_milestone(session, MILESTONE_AIDED);
        session_show(session, VIEW_SOLUTION);
    }
}

static void check_all(Session *session)
{
    list_toggle(session);
    sweep_start(session);
}

static void toggle_help(Session *session)
{
    if (session->view == VIEW_KINDS)
        return;
    if (session->view != VIEW_HELP) {
        session->under_help = session->view;
        session_show(session, VIEW_HELP);
    } else {
        session_show(session, session->under_help < TAB_COUNT ? session->last_tab : session->under_help);
    }
}

static void go_back(Session *session)
{
    const ListState *list = &session->list;
    if (session->view == VIEW_HELP)
        toggle_help(session);
    else if (session->view == VIEW_KINDS)
        kind_menu_close(session);
    else if (session->view == VIEW_REVIEW)
        reviewing_close(session);
    else if (sweep_current(session))
        sweep_stop(session);
    else if (session->view == VIEW_LIST && (list->filter != FILTER_ALL || list->search->len > 0))
        list_clear_filters(session);
    else
        session_show(session, session->view == VIEW_LIST ? session->last_tab : VIEW_VERDICT);
}

static void use_mouse(Session *session, const InputEvent *input)
{
    MouseTarget target;
    if (!screen_find(session, terminal_size(), input, &target))
        return;
    if (input->key != INPUT_CLICK) {
        int direction = input->key == INPUT_WHEEL_UP ? -1 : 1;
        if (target.view == VIEW_LIST || target.view == VIEW_REPLAY || target.view == VIEW_KINDS)
            move_by(session, target.view, direction);
        else
            scroll_by(session, target.view, direction * WHEEL_ROWS);
        return;
    }
    if (target.view == VIEW_TASK && !target.tab)
        guessing_click(session, target.line);
    const Exercise *clicked = target.view == VIEW_LIST ? list_at_line(session, target.line) : NULL;
    if (clicked && clicked == list_selected(session)) {
        session->list.typing = false;
        list_open_selected(session);
        return;
    }
    if (clicked)
        session->list.selected = clicked;
    session_show(session, target.view);
}

static void choose_kind(Session *session)
{
    const BugKind *kind = &BUG_KINDS[session->kind_selected];
    kind_menu_close(session);
    if (session->review.round)
        reviewing_decide(session, kind);
    else
        guessing_submit(session, kind);
}

static void review(Session *session)
{
    const Exercise *exercise = session->view == VIEW_LIST ? list_selected(session) : session->exercise;
    if (exercise)
        reviewing_open(session, exercise);
}

static void perform(Session *session, Request request, gunichar key)
{
    if (session->view == VIEW_SCHEDULE && scheduling_perform(session, request, key))
        return;
    switch (request) {
    default:
        break;
    case REQUEST_QUIT:
        session->quitting = true;
        break;
    case REQUEST_BACK:
        go_back(session);
        break;
    case REQUEST_HELP:
        toggle_help(session);
        break;
    case REQUEST_REDRAW:
        terminal_return();
        break;
    case REQUEST_UP:
    case REQUEST_DOWN:
        move_by(session, session->view, request == REQUEST_UP ? -1 : 1);
        break;
    case REQUEST_PAGE_UP:
    case REQUEST_PAGE_DOWN:
        turn_page(session, request == REQUEST_PAGE_UP ? -1 : 1);
        break;
    case REQUEST_TOP:
    case REQUEST_BOTTOM:
        move_by(session, session->view, request == REQUEST_TOP ? -FAR : FAR);
        break;
    case REQUEST_TAB:
        session_show(session, key - '1');
        break;
    case REQUEST_NEXT_TAB:
    case REQUEST_PREVIOUS_TAB:
        session_show(session,
                     (session->last_tab + (request == REQUEST_NEXT_TAB ? 1 : TAB_COUNT - 1)) % TAB_COUNT);
        break;
    case REQUEST_EDIT:
        edit(session);
        break;
    case REQUEST_RUN:
        run(session);
        break;
    case REQUEST_NEXT:
        (session->view == VIEW_REVIEW ? reviewing_next : go_to_next)(session);
        break;
    case REQUEST_HINT:
        hint(session);
        break;
    case REQUEST_VERDICT:
        session_show(session, VIEW_VERDICT);
        break;
    case REQUEST_WHY:
        session_show(session, VIEW_WHY);
        break;
    case REQUEST_REPLAY:
        show_replay(session);
        break;
    case REQUEST_FLIP:
        replaying_flip(session);
        break;
    case REQUEST_NEXT_FAULT:
    case REQUEST_PREVIOUS_FAULT:
        session_move_fault(session, request == REQUEST_NEXT_FAULT ? 1 : -1);
        break;
    case REQUEST_SOLUTION:
        show_solution(session);
        break;
    case REQUEST_RESET:
        ask_to_reset(session);
        break;
    case REQUEST_CHECK_ALL:
        check_all(session);
        break;
    case REQUEST_OUTPUT:
        session_show(session, VIEW_OUTPUT);
        break;
    case REQUEST_MARK:
        guessing_toggle_mark(session);
        break;
    case REQUEST_GUESS:
        guessing_ask_kind(session);
        break;
    case REQUEST_REVEAL:
        guessing_reveal(session);
        break;
    case REQUEST_TOGGLE_GUIDED:
        guessing_toggle_guided(session);
        break;
    case REQUEST_CHOOSE:
        choose_kind(session);
        break;
    case REQUEST_REVIEW:
        review(session);
        break;
    case REQUEST_DRILL:
        reviewing_open(session, NULL);
        break;
    case REQUEST_APPROVE:
        reviewing_decide(session, NULL);
        break;
    case REQUEST_REJECT:
        if (reviewing_awaits_decision(session))
            kind_menu_open(session);
        break;
    case REQUEST_SCHEDULE:
        if (exercise_is_lab(session->exercise))
            session_say(session, "The scheduler needs an exercise of one file, and this is a lab.");
        else if (session->exercise->task == TASK_WRITE && !session_is_edited(session))
            session_say(session, "There are no steps to order yet. Write the code first: press e.");
        else if (scheduling_is_aid(session))
            session->question = QUESTION_SCHEDULE;
        else
            scheduling_open(session);
        break;
    case REQUEST_LIST:
        list_toggle(session);
        break;
    case REQUEST_SEARCH:
        list_start_search(session);
        break;
    case REQUEST_OPEN:
        list_open_selected(session);
        break;
    case REQUEST_FILTER_DONE:
    case REQUEST_FILTER_PENDING:
        list_toggle_filter(session, request == REQUEST_FILTER_DONE ? FILTER_DONE : FILTER_PENDING);
        break;
    }
}

void requests_handle(Session *session, const InputEvent *input)
{
    gunichar key = input->key;
    if (key == INPUT_OTHER)
        return;
    g_string_truncate(session->message, 0);
    session->stale = true;
    if (session->question)
        answer(session, key);
    else if (key == INPUT_CLICK || key == INPUT_WHEEL_UP || key == INPUT_WHEEL_DOWN)
        use_mouse(session, input);
    else if (session->list.typing)
        list_type_in_search(session, key);
    else if (session->view == VIEW_KINDS && kind_menu_select_by_key(session, key))
        choose_kind(session);
    else
        perform(session, keys_lookup(session, key), key);
}

#include "tui/guessing.h"

#include "study/guess.h"
#include "study/hidden.h"
#include "tui/kind_menu.h"
#include "tui/task_page.h"

enum { FEWEST_FILE_ROWS = 16 };

bool guessing_is_open(const Session *session)
{
    return session->hidden ||
           (!session->verdict && session->judging && hidden_now(session->workspace, session->exercise) &&
            !session_is_done(session, session->exercise));
}

bool guessing_holds_back_hints(const Session *session)
{
    return guessing_is_open(session) && workspace_hints_shown(session->workspace, session->exercise) > 0 &&
           !workspace_reached(session->workspace, session->exercise, MILESTONE_GUESSED);
}

void guessing_drop(Session *session)
{
    g_clear_pointer(&session->guess.job, jobs_cancel);
    g_clear_pointer(&session->guess.reply, g_free);
}

static int line_count(const Session *session)
{
    const char *contents = watch_contents(session->watch, NULL);
    int count = 1;
    for (const char *p = contents; p && *p; p++)
        count += *p == '\n' && p[1];
    return count;
}

static Listing *file_listing(const Session *session)
{
    const char *contents = watch_contents(session->watch, NULL);
    return listing_new(contents ? contents : "");
}

void guessing_begin(Session *session)
{
    g_autoptr(Listing) file = file_listing(session);
    int line = 1;
    while (line < line_count(session) && !*listing_code(file, line))
        line++;
    session->guess.cursor = line;
    session->guess.has_moved = false;
    session->guess.marks.count = 0;
}

bool guessing_move_cursor(Session *session, int lines)
{
    PageState *page = &session->pages[VIEW_TASK];
    int *cursor = &session->guess.cursor;
    bool starts_down = lines == 1 && (*cursor == 1 || !session->guess.has_moved);
    bool before_the_file =
        (*cursor == 1 && lines < 0) || (starts_down && page->anchor >= page->scroll + page->height);
    if (!guessing_is_open(session) || before_the_file)
        return false;
    // Where the story leaves the file little room, the first move gives it the whole page.
    if (starts_down && page->scroll + page->height - page->anchor < FEWEST_FILE_ROWS)
        page->scroll = MAX(page->scroll, page->anchor - *cursor);
    session->guess.has_moved = true;
    *cursor = CLAMP(*cursor + lines, 1, line_count(session));
    page->seek = true;
    if (lines < -1 && *cursor == 1)
        page->scroll = 0;
    session_changed(session);
    return true;
}

void guessing_toggle_mark(Session *session)
{
    Guessing *guess = &session->guess;
    guess->cursor = MIN(guess->cursor, line_count(session));
    if (!marks_toggle(&guess->marks, guess->cursor))
        session_say(session, "You can mark up to %d lines. Space on a marked line removes its mark.",
                    MOST_MARKS);
    session->pages[VIEW_TASK].seek = true;
    session_changed(session);
}

void guessing_click(Session *session, int row)
{
    int line = guessing_is_open(session) ? task_page_line_at(session, row) : 0;
    if (line == 0)
        return;
    session->guess.cursor = line;
    session->guess.has_moved = true;
    guessing_toggle_mark(session);
}

void guessing_ask_kind(Session *session)
{
    if (!session->hidden) {
        session_say(session, "The checker is still running. Guess when it has finished.");
        return;
    }
    if (session->guess.marks.count == 0) {
        // The cursor's line stands for a mark only if the learner seems to have chosen it.
        g_autoptr(Listing) file = file_listing(session);
        if (!session->guess.has_moved || !*listing_code(file, session->guess.cursor)) {
            session_say(session, "First mark a line: move to it with j and k, and press Space.");
            return;
        }
        guessing_toggle_mark(session);
    }
    kind_menu_open(session);
}

void guessing_open_finding(Session *session, guint index)
{
    g_autofree char *bug = hidden_fingerprint(session->verdict, verdict_finding(session->verdict, index));
    g_autoptr(GError) error = NULL;
    if (!workspace_record_found(session->workspace, session->exercise, bug, &error))
        session_say(session, "Progress was not saved: %s.", error->message);
    g_clear_pointer(&session->guess.reply, g_free);
    session->fault = index;
    session->pages[VIEW_VERDICT].scroll = session->pages[VIEW_WHY].scroll = 0;
    session_update_hidden(session);
}

static Verdict *judge_guess(Judge *judge, const Attempt *attempt, void *guess, GError **error G_GNUC_UNUSED)
{
    guess_judge(guess, judge, attempt);
    return NULL;
}

// Only a close guess keeps its marks: the next guess would be spoilt by wrong ones that are out of sight.
static void on_judged(JobNews *news, void *data)
{
    Session *session = data;
    Guess *guess = news->state;
    session->guess.job = NULL;
    session_record_milestone(session, MILESTONE_GUESSED);
    if (guess->result != GUESS_CLOSE)
        session->guess.marks.count = 0;
    if (guess->result != GUESS_RIGHT) {
        session->guess.reply = g_strdup(guess->reply);
        session_changed(session);
        return;
    }
    guessing_open_finding(session, guess->found);
    session_say(session, "%s %s", guess->reply,
                session->hidden ? "There is another bug: press 1 to look for it." : "Now fix it: press e.");
    if (session->view < TAB_COUNT)
        session_show(session, VIEW_VERDICT);
}

void guessing_submit(Session *session, const BugKind *kind)
{
    static const JobType JUDGING_GUESS = {judge_guess, (GDestroyNotify)guess_free, on_judged};
    if (!session->hidden || session->guess.marks.count == 0) {
        session_say(session, "The file has changed, so mark its lines again.");
        return;
    }
    guessing_drop(session);
    Guess *guess = guess_new(session->guess.marks, kind, session->verdict, session->hidden,
                             workspace_offers_solution(session->workspace, session->exercise, NULL));
    guess->lacks_witnesses = session->judging || session->witnessing;
    g_autofree char *path = workspace_path(session->workspace, session->exercise);
    session->guess.job = jobs_start(session->jobs, &JUDGING_GUESS, session->exercise, path, guess);
}

void guessing_reveal(Session *session)
{
    if (guessing_is_open(session)) {
        guessing_drop(session);
        session_record_milestone(session, MILESTONE_REVEALED);
        session_update_hidden(session);
    }
    session_show(session, VIEW_VERDICT);
}

void guessing_toggle_guided(Session *session)
{
    bool guided = !workspace_is_guided(session->workspace);
    g_autoptr(GError) error = NULL;
    workspace_set_guided(session->workspace, guided, &error);
    session_say(session, guided ? "Guided mode is on: every finding is shown at once. Press m to turn it off."
                                : "Guided mode is off: after the first chapter, you find each bug yourself.");
    session_complain(session, error);
    guessing_drop(session);
    session_update_hidden(session);
}

#include "tui/session.h"

#include "study/hidden.h"
#include "tui/guessing.h"
#include "tui/replaying.h"
#include "tui/reviewing.h"
#include "tui/scheduling.h"
#include "tui/sweep.h"

#include <string.h>

void session_changed(Session *session)
{
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        g_clear_pointer(&session->pages[view].text, text_free);
    session->stale = true;
}

void session_say(Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!strstr(session->message->str, words))
        g_string_append_printf(session->message, "%s%s", session->message->len ? "\n" : "", words);
    session->stale = true;
}

void session_complain(Session *session, const GError *error)
{
    if (error && *error->message)
        session_say(session, "%c%s.", g_ascii_toupper(*error->message), error->message + 1);
}

static void pass_on_notices(Session *session)
{
    GPtrArray *notices = session->workspace->notices;
    for (guint i = 0; i < notices->len; i++)
        session_say(session, "%s", (const char *)notices->pdata[i]);
    g_ptr_array_set_size(notices, 0);
}

// Brings a tab to the front without closing the list or the help over it.
static void raise_tab(Session *session, ViewId view)
{
    session->sides[view_side(view)] = session->last_tab = view;
    if (session->view < TAB_COUNT)
        session->view = view;
}

void session_show(Session *session, ViewId view)
{
    session->view = view;
    if (view < TAB_COUNT)
        raise_tab(session, view);
    if (view == VIEW_LIST)
        session_count_done(session);
    session_changed(session);
}

void session_count_done(Session *session)
{
    Workspace *workspace = session->workspace;
    workspace_refresh(workspace);
    g_hash_table_remove_all(session->done);
    for (guint i = 0; i < workspace->exercises->len; i++)
        if (workspace_is_done(workspace, workspace->exercises->pdata[i]))
            g_hash_table_add(session->done, workspace->exercises->pdata[i]);
    pass_on_notices(session);
    session_changed(session);
}

bool session_is_done(const Session *session, const Exercise *exercise)
{
    return g_hash_table_contains(session->done, exercise);
}

bool session_is_edited(const Session *session)
{
    return workspace_is_edited(session->workspace, session->exercise);
}

char *session_path(const Session *session, size_t index)
{
    g_autofree char *folder = workspace_folder(session->exercise);
    return g_build_filename(session->workspace->root, folder, session->exercise->files[index], NULL);
}

int session_file_index(const Session *session, const char *file)
{
    for (int i = 0; session->exercise->files[i]; i++)
        if (g_strcmp0(session->exercise->files[i], file) == 0)
            return i;
    return -1;
}

bool session_has_passed(const Session *session)
{
    return session->verdict && session->verdict->outcome == OUTCOME_PASS && !session->judging;
}

void session_record_milestone(Session *session, Milestone milestone)
{
    g_autoptr(GError) error = NULL;
    if (!workspace_record_milestone(session->workspace, session->exercise, milestone, &error))
        session_say(session, "Progress was not saved: %s.", error->message);
}

bool session_shows_finding(const Session *session, guint index)
{
    return session->verdict && index < session->verdict->findings.count &&
           !(session->hidden && session->hidden[index]);
}

void session_update_hidden(Session *session)
{
    Workspace *workspace = session->workspace;
    g_free(session->hidden);
    session->hidden = hidden_findings(workspace, session->exercise, session->verdict);
    if (hidden_first_bug(session->verdict) >= 0 && hidden_by_default(workspace, session->exercise) &&
        !hidden_now(workspace, session->exercise))
        session_record_milestone(session, MILESTONE_AIDED);
    guint count = session->verdict ? session->verdict->findings.count : 0;
    if (!session_fault(session))
        for (session->fault = 0; session->fault < count && !session_fault(session);)
            session->fault++;
    replaying_rewind(session);
    session_changed(session);
}

const Finding *session_fault(const Session *session)
{
    return session_shows_finding(session, session->fault) ? verdict_finding(session->verdict, session->fault)
                                                          : NULL;
}

void session_move_fault(Session *session, int direction)
{
    guint count = session_fault(session) ? session->verdict->findings.count : 0;
    for (guint tried = 0; tried < count; tried++) {
        session->fault = (session->fault + (direction > 0 ? 1 : count - 1)) % count;
        if (session_fault(session) && session_fault(session)->consequence_of == NO_ROOT)
            break;
    }
    session->pages[VIEW_VERDICT].scroll = session->pages[VIEW_WHY].scroll = 0;
    replaying_rewind(session);
    session_changed(session);
}

bool session_record(Session *session, const Exercise *exercise, const char *contents, size_t size,
                    const Verdict *verdict)
{
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)contents, size);
    if (verdict->source_hash && !g_str_equal(hash, verdict->source_hash))
        return false;
    if (verdict->outcome == OUTCOME_PASS && hidden_now(session->workspace, exercise) &&
        workspace_is_unaided(session->workspace, exercise))
        workspace_record_milestone(session->workspace, exercise, MILESTONE_FIXED_UNAIDED, NULL);
    g_autoptr(GError) error = NULL;
    if (verdict->outcome != OUTCOME_UNCHECKED &&
        !workspace_record(session->workspace, exercise, contents, size, verdict->outcome == OUTCOME_PASS,
                          &error))
        session_say(session, "Progress was not saved: %s.", error->message);
    session_count_done(session);
    return true;
}

static Verdict *build_driver(Judge *judge, const Attempt *attempt, void *state G_GNUC_UNUSED,
                             GError **error G_GNUC_UNUSED)
{
    judge_prefetch(judge, attempt->exercise, attempt->cancellable);
    return NULL;
}

static void on_prefetched(JobNews *news G_GNUC_UNUSED, void *data)
{
    Session *session = data;
    session->prefetching = NULL;
}

static void prefetch_next(Session *session)
{
    const Exercise *next = workspace_next_pending(session->workspace, session->exercise);
    if (!next || next == session->exercise || next == session->prefetched)
        return;
    g_clear_pointer(&session->prefetching, jobs_cancel);
    session->prefetched = next;
    static const JobType PREFETCHING = {build_driver, NULL, on_prefetched};
    session->prefetching = jobs_start(session->jobs, &PREFETCHING, next, NULL, NULL);
}

static Verdict *find_witnesses(Judge *judge, const Attempt *attempt, void *verdict, GError **error)
{
    return judge_find_witnesses(judge, attempt, verdict, error) ? verdict_copy(verdict) : NULL;
}

static void on_witnesses(JobNews *news, void *data)
{
    Session *session = data;
    session->witnessing = NULL;
    if (!watch_check(session->watch) && news->verdict) {
        verdict_free(session->verdict);
        session->verdict = g_steal_pointer(&news->verdict);
        replaying_rewind(session);
    }
    session_changed(session);
}

// The verdict is shown first, and the same one with its witnesses replaces it.
static void seek_witnesses(Session *session)
{
    static const JobType WITNESSING = {find_witnesses, (GDestroyNotify)verdict_free, on_witnesses};
    g_autofree char *path = workspace_path(session->workspace, session->exercise);
    if (hidden_first_bug(session->verdict) >= 0)
        session->witnessing =
            jobs_start(session->jobs, &WITNESSING, session->exercise, path, verdict_copy(session->verdict));
}

static void take_verdict(Session *session, JobNews *news)
{
    // The file may have changed under the run, unnoticed so far.
    if (watch_check(session->watch))
        return;
    size_t size = 0;
    const char *contents = watch_contents(session->watch, &size);
    if (news->finished && news->verdict &&
        !session_record(session, session->exercise, contents, size, news->verdict)) {
        session_judge(session);
        return;
    }
    g_clear_pointer(&session->verdict, verdict_free);
    session->verdict = g_steal_pointer(&news->verdict);
    session->problem = g_steal_pointer(&news->problem);
    session_update_hidden(session);
    scheduling_follow(session);
    if (news->finished) {
        seek_witnesses(session);
        prefetch_next(session);
    }
}

static void on_news(JobNews *news, void *data)
{
    Session *session = data;
    if (news->finished)
        session->judging = NULL;
    if (news->finished || news->verdict)
        take_verdict(session, news);
    else
        session->stage = news->stage;
    session_changed(session);
}

static void drop_verdict(Session *session)
{
    g_clear_pointer(&session->judging, jobs_cancel);
    g_clear_pointer(&session->witnessing, jobs_cancel);
    g_clear_pointer(&session->verdict, verdict_free);
    g_clear_pointer(&session->problem, g_free);
    g_clear_pointer(&session->hidden, g_free);
    guessing_drop(session);
    scheduling_drop(session);
    session->fault = 0;
    session->pages[VIEW_VERDICT].scroll = 0;
}

void session_judge(Session *session)
{
    static const JobType JUDGING = {jobs_judge_file, NULL, on_news};
    drop_verdict(session);
    const GError *trouble = watch_trouble(session->watch);
    g_autofree char *path = workspace_path(session->workspace, session->exercise);
    session->stage = STAGE_COMPILING;
    if (!trouble)
        session->judging = jobs_start(session->jobs, &JUDGING, session->exercise, path, NULL);
    else if (g_error_matches(trouble, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        session->problem =
            g_strdup_printf("%s is missing. Press x for a fresh starter.",
                            session->exercise->files[1] ? "One of your files" : session->exercise->file);
    else
        session->problem = g_strdup(trouble->message);
    session_count_done(session);
}

void session_resume(Session *session)
{
    if (session->judging)
        session_judge(session);
    if (session->witnessing) {
        g_clear_pointer(&session->witnessing, jobs_cancel);
        seek_witnesses(session);
    }
    sweep_resume(session);
    reviewing_resume(session);
    if (session->schedule.job) {
        scheduling_drop(session);
        scheduling_follow(session);
    }
}

static void on_saved(void *data)
{
    Session *session = data;
    raise_tab(session, VIEW_VERDICT);
    session->guess.marks.count = 0;
    session_judge(session);
}

void session_open(Session *session, const Exercise *exercise)
{
    session->exercise = session->list.selected = exercise;
    g_auto(GStrv) paths = g_new0(char *, g_strv_length(exercise->files) + 1);
    for (size_t i = 0; exercise->files[i]; i++)
        paths[i] = session_path(session, i);
    g_clear_pointer(&session->watch, watch_free);
    session->watch = watch_new(paths, on_saved, session);
    session->solution_confirmed = false;
    guessing_begin(session);
    for (ViewId view = 0; view < TAB_COUNT; view++)
        session->pages[view].scroll = 0;
    // Failing to remember the place is not worth an interruption: opening the workspace has said why.
    workspace_set_current(session->workspace, exercise, NULL);
    session_judge(session);

    session->sides[0] = VIEW_TASK;
    session->sides[1] = VIEW_VERDICT;
    bool begun = session->problem || session_is_edited(session);
    session_show(session, begun ? VIEW_VERDICT : VIEW_TASK);
}

Session *session_new(Workspace *workspace, const JudgeOptions *options)
{
    Session *session = g_new0(Session, 1);
    session->workspace = workspace;
    session->jobs = jobs_new(options, session);
    session->done = g_hash_table_new(NULL, NULL);
    session->list.search = g_string_new(NULL);
    session->message = g_string_new(NULL);
    session_open(session, workspace_current(workspace));
    return session;
}

void session_free(Session *session)
{
    watch_free(session->watch);
    drop_verdict(session);
    sweep_stop(session);
    reviewing_drop(session);
    jobs_free(session->jobs);
    session_changed(session);
    g_hash_table_unref(session->done);
    g_string_free(session->list.search, TRUE);
    g_string_free(session->message, TRUE);
    g_free(session);
}

#include "tui/sweep.h"

static void judge_next(Session *session);

const Exercise *sweep_current(const Session *session)
{
    const Sweep *sweep = &session->sweep;
    return sweep->exercises ? sweep->exercises->pdata[sweep->index] : NULL;
}

void sweep_stop(Session *session)
{
    Sweep *sweep = &session->sweep;
    g_clear_pointer(&sweep->job, jobs_cancel);
    g_clear_pointer(&sweep->exercises, g_ptr_array_unref);
    g_free(sweep->contents);
    *sweep = (Sweep){0};
    session_changed(session);
}

static void on_news(JobNews *news, void *data)
{
    Session *session = data;
    Sweep *sweep = &session->sweep;
    if (!news->finished)
        return;
    sweep->job = NULL;
    const Exercise *exercise = sweep_current(session);
    const Verdict *verdict = news->verdict;
    if (verdict && !session_record(session, exercise, sweep->contents, sweep->size, verdict)) {
        judge_next(session);
        return;
    }
    if (!verdict || verdict->outcome == OUTCOME_UNCHECKED)
        session_say(session, "%s could not be checked; open it to see why.", exercise->id);
    sweep->passed += verdict && verdict->outcome == OUTCOME_PASS;
    sweep->index++;
    judge_next(session);
}

static void judge_next(Session *session)
{
    Sweep *sweep = &session->sweep;
    guint count = sweep->exercises->len;
    if (sweep->index == count) {
        session_say(session, "Checked %u edited file%s: %d passed.", count, count == 1 ? "" : "s",
                    sweep->passed);
        sweep_stop(session);
        return;
    }
    g_autofree char *path = workspace_path(session->workspace, sweep_current(session));
    g_free(sweep->contents);
    sweep->size = 0;
    sweep->contents = workspace_read_answer(session->workspace, sweep_current(session), &sweep->size, NULL);
    static const JobType JUDGING = {jobs_judge_file, NULL, on_news};
    sweep->job = jobs_start(session->jobs, &JUDGING, sweep_current(session), path, NULL);
    session_changed(session);
}

void sweep_resume(Session *session)
{
    if (!session->sweep.job)
        return;
    jobs_cancel(session->sweep.job);
    judge_next(session);
}

// A starter is known to fail, so there is nothing to learn by judging one.
void sweep_start(Session *session)
{
    sweep_stop(session);
    const GPtrArray *all = session->workspace->exercises;
    session->sweep.exercises = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (workspace_is_edited(session->workspace, all->pdata[i]))
            g_ptr_array_add(session->sweep.exercises, all->pdata[i]);
    judge_next(session);
}

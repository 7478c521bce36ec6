#include "tui/reviewing.h"

#include "study/variant.h"

const ReviewPatch *reviewing_patch(const Session *session)
{
    const Reviewing *review = &session->review;
    return review->round && review->index < review->round->len ? review->round->pdata[review->index] : NULL;
}

const Exercise *reviewing_exercise(const Session *session)
{
    const Reviewing *review = &session->review;
    const ReviewPatch *patch = review->round->pdata[MIN(review->index, review->round->len - 1)];
    return patch->exercise;
}

bool reviewing_awaits_decision(const Session *session)
{
    return reviewing_patch(session) && !session->review.decided;
}

// Called when the decision comes and when the verdict does; it counts once both are there.
static void record_if_complete(Session *session)
{
    Reviewing *review = &session->review;
    session_changed(session);
    ReviewGrade grade = review_grade(review->verdict, review->objection);
    if (!review->decided || grade == REVIEW_UNCHECKED)
        return;
    review->correct += grade == REVIEW_CORRECT;
    review->missed += grade != REVIEW_CORRECT;
    const ReviewPatch *patch = reviewing_patch(session);
    g_autoptr(GError) error = NULL;
    if (!workspace_record_review(session->workspace, patch->exercise, patch->name, grade == REVIEW_CORRECT,
                                 &error))
        session_say(session, "Progress was not saved: %s.", error->message);
}

static Verdict *judge_patch(Judge *judge, const Attempt *attempt, void *source, GError **error)
{
    return variant_judge(judge, attempt, source, error);
}

static void on_judged(JobNews *news, void *data)
{
    Session *session = data;
    session->review.job = NULL;
    session->review.verdict = g_steal_pointer(&news->verdict);
    session->review.problem = g_steal_pointer(&news->problem);
    record_if_complete(session);
}

static void start_judging(Session *session)
{
    static const JobType JUDGING_PATCH = {judge_patch, g_free, on_judged};
    Reviewing *review = &session->review;
    g_clear_pointer(&review->job, jobs_cancel);
    g_clear_pointer(&review->verdict, verdict_free);
    g_clear_pointer(&review->problem, g_free);
    const ReviewPatch *patch = reviewing_patch(session);
    if (patch)
        review->job =
            jobs_start(session->jobs, &JUDGING_PATCH, patch->exercise, NULL, g_strdup(patch->source));
}

static void show_patch(Session *session)
{
    session->review.decided = false;
    session->pages[VIEW_REVIEW].scroll = 0;
    start_judging(session);
    session_show(session, VIEW_REVIEW);
}

void reviewing_drop(Session *session)
{
    Reviewing *review = &session->review;
    g_clear_pointer(&review->job, jobs_cancel);
    g_clear_pointer(&review->verdict, verdict_free);
    g_clear_pointer(&review->round, g_ptr_array_unref);
    g_free(review->problem);
    *review = (Reviewing){0};
}

void reviewing_open(Session *session, const Exercise *exercise)
{
    session_count_done(session);
    g_autoptr(GError) error = NULL;
    GPtrArray *round = review_plan_round(session->workspace, exercise, g_random_int(), &error);
    if (!round) {
        session_complain(session, error);
        return;
    }
    reviewing_drop(session);
    session->review.round = round;
    session->review.exercise = exercise;
    show_patch(session);
}

void reviewing_close(Session *session)
{
    reviewing_drop(session);
    session_show(session, session->last_tab);
}

void reviewing_resume(Session *session)
{
    if (session->review.job)
        start_judging(session);
}

void reviewing_decide(Session *session, const BugKind *objection)
{
    if (!reviewing_awaits_decision(session))
        return;
    session->review.decided = true;
    session->review.objection = objection;
    session->pages[VIEW_REVIEW].scroll = 0;
    record_if_complete(session);
}

void reviewing_next(Session *session)
{
    Reviewing *review = &session->review;
    if (!reviewing_patch(session)) {
        reviewing_open(session, review->exercise);
    } else if (!review->decided) {
        session_say(session, "Decide first: a approves the patch, and r rejects it.");
    } else if (!review->job) {
        review->index++;
        show_patch(session);
    }
}

#include "class/grader.h"

#include "book/error.h"
#include "judge/checkup.h"

// A signal or a shortage on this machine can fail a right answer. The judge does not cache such verdicts.
static Verdict *judge_with_retry(Judge *judge, const Attempt *attempt, GError **error)
{
    g_autoptr(Verdict) first = judge_attempt(judge, attempt, error);
    if (!first || !(verdict_may_be_transient(first) || (first->problem && first->schedules == 0)))
        return g_steal_pointer(&first);
    return judge_attempt(judge, attempt, error);
}

typedef enum { CREDIT_NONE, CREDIT_PARTIAL, CREDIT_FULL } Credit;

static Credit credit_for(const Verdict *verdict)
{
    return verdict->outcome == OUTCOME_PASS  ? CREDIT_FULL
           : verdict_right_but_racy(verdict) ? CREDIT_PARTIAL
                                             : CREDIT_NONE;
}

static Verdict *judge_with_both_seeds(const Grader *grader, Attempt attempt, GError **error)
{
    g_autoptr(Verdict) open = judge_with_retry(grader->judge, &attempt, error);
    if (!open || credit_for(open) == CREDIT_NONE || grader->seeds.hidden == attempt.seed)
        return g_steal_pointer(&open);
    attempt.seed = (guint32)grader->seeds.hidden;
    attempt.without_gpu = true;
    g_autoptr(Verdict) hidden = judge_with_retry(grader->judge, &attempt, error);
    return !hidden || credit_for(hidden) < credit_for(open) ? g_steal_pointer(&hidden)
                                                            : g_steal_pointer(&open);
}

static Attempt attempt_on(const Grader *grader, const Exercise *exercise, const char *path)
{
    return (Attempt){.exercise = exercise,
                     .file = path,
                     .name = exercise->file,
                     .seed = grader->seeds.open,
                     .cancellable = grader->cancellable};
}

Verdict *grader_judge(const Grader *grader, const Exercise *exercise, const char *path, GError **error)
{
    return judge_with_both_seeds(grader, attempt_on(grader, exercise, path), error);
}

// A broken set-up shows as one of these kinds. Any other finding means that the starter was built and run.
static bool starter_ran(const Exercise *exercise, const Verdict *verdict)
{
    static const FindingKind kinds[] = {KIND_COMPILE_ERROR, KIND_CRASH, KIND_LIMIT};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (verdict_has_error(verdict, kinds[i]) && !(exercise->fails_with & KIND_BIT(kinds[i])))
            return false;
    return !verdict->problem;
}

bool grader_test_setup(const Grader *grader, const Exercise *exercise, GError **error)
{
    const char *model = exercise->solution_path;
    // A starter that is meant not to compile shows nothing about the compiler.
    if (!model && (exercise->fails_with & KIND_BIT(KIND_COMPILE_ERROR)) &&
        !checkup_sample_passes(grader->judge, error)) {
        g_prefix_error(error, "nobody was marked, because a right program does not pass in the sandbox: ");
        return false;
    }
    Attempt attempt = attempt_on(grader, exercise, model ? model : exercise->starter_path);
    attempt.without_gpu = true;
    g_autoptr(Verdict) verdict = model ? judge_with_both_seeds(grader, attempt, error)
                                       : judge_with_retry(grader->judge, &attempt, error);
    if (!verdict)
        return false;
    if (model ? verdict->outcome == OUTCOME_PASS : starter_ran(exercise, verdict))
        return true;
    g_autofree char *reason = verdict_reason(verdict);
    return book_fail(
        error,
        "nobody was marked, because right answers to '%s' could get 0 here. In the sandbox, its %s "
        "%s seed:\n  %s\n`warpbook doctor` checks this machine, and `warpbook verify` the "
        "exercises. Check any --max-... flags too.",
        exercise->id, model ? "model answer does not pass" : "starter does not run",
        verdict->seed == attempt.seed ? "with the students'" : "with the hidden", reason);
}

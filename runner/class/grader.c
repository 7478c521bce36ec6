#include "class/grader.h"

#include "book/error.h"
#include "judge/checkup.h"
#include "judge/lab_cases.h"
#include "judge/subject/goals.h"

// A signal or a shortage on this machine can fail a right answer. The judge does not cache such verdicts.
static bool deserves_retry(const Verdict *verdict)
{
    return verdict && (verdict_may_be_transient(verdict) || (verdict->problem && verdict->schedules == 0));
}

static Verdict *judge_open_cases(LabCases *cases, GError **error)
{
    g_autoptr(Verdict) first = lab_cases_judge_open(cases, error);
    if (!deserves_retry(first))
        return g_steal_pointer(&first);
    lab_cases_forget(cases);
    return lab_cases_judge_open(cases, error);
}

static Verdict *judge_case(LabCases *cases, CaseRequest request, GError **error)
{
    g_autoptr(Verdict) first = lab_cases_judge(cases, request, error);
    return deserves_retry(first) ? lab_cases_judge(cases, request, error) : g_steal_pointer(&first);
}

typedef enum { CREDIT_NONE, CREDIT_PARTIAL, CREDIT_FULL } Credit;

static Credit credit_for(const Verdict *verdict)
{
    return verdict->outcome == OUTCOME_PASS  ? CREDIT_FULL
           : verdict_right_but_racy(verdict) ? CREDIT_PARTIAL
                                             : CREDIT_NONE;
}

// A project's inputs are files, which no seed changes.
static guint32 hidden_seed_for(const Grader *grader, const Exercise *exercise)
{
    return exercise->form == FORM_PROJECT ? grader->seeds.open : (guint32)grader->seeds.hidden;
}

static Verdict *judge_with_both_seeds(const Grader *grader, LabCases *cases, Attempt attempt, GError **error)
{
    g_autoptr(Verdict) open = judge_open_cases(cases, error);
    attempt.seed = hidden_seed_for(grader, attempt.exercise);
    attempt.without_gpu = true;
    if (!open || credit_for(open) == CREDIT_NONE || attempt.seed == grader->seeds.open)
        return g_steal_pointer(&open);
    g_autoptr(LabCases) again = lab_cases_new(grader->judge, &attempt);
    g_autoptr(Verdict) hidden = judge_open_cases(again, error);
    return !hidden || credit_for(hidden) < credit_for(open) ? g_steal_pointer(&hidden)
                                                            : g_steal_pointer(&open);
}

static bool has_fault_but_goals(const Verdict *verdict)
{
    return finding_list_has_error(&verdict->findings,
                                  ALL_KINDS & ~KIND_BIT(KIND_GOAL_MISSED) & ~KIND_BIT(KIND_UNSUPPORTED));
}

// The judge holds only an answer with no fault to its goals, so a racy one is held to them here.
static char **missed_goals(const Case *c, const Verdict *verdict)
{
    g_autoptr(GStrvBuilder) missed = g_strv_builder_new();
    for (const Goal *goal = c->goals; goal < c->goals + c->goal_count; goal++) {
        bool is_missed = !goal_is_met(goal, verdict->measures);
        for (size_t i = 0; i < verdict->findings.count; i++) {
            const FindingGoal *found = verdict_finding(verdict, i)->goal;
            is_missed |= found && g_str_equal(found->measure, goal->measure);
        }
        if (is_missed)
            g_strv_builder_add(missed, goal->measure);
    }
    return g_strv_builder_end(missed);
}

static void describe_case(CaseResult *result, const Verdict *verdict)
{
    g_free(result->kind);
    g_free(result->reason);
    result->kind = g_strdup(verdict_fault_kind(verdict));
    result->reason = verdict_reason(verdict);
    result->review |= verdict_needs_review(verdict) || verdict_may_be_transient(verdict);
}

static bool assess_case(LabCases *cases, const Case *c, CaseRequest request, CaseResult *result,
                        GError **error)
{
    g_autoptr(Verdict) verdict = judge_case(cases, request, error);
    if (!verdict)
        return false;
    describe_case(result, verdict);
    result->missed_goals = missed_goals(c, verdict);

    // The judge leaves out its last checks once a goal is missed, and this case may still earn points.
    if (verdict->outcome == OUTCOME_FAIL && !has_fault_but_goals(verdict) && !verdict->problem) {
        request.without_goals = true;
        verdict_free(verdict);
        if (!(verdict = judge_case(cases, request, error)))
            return false;
        if (verdict->outcome != OUTCOME_PASS)
            describe_case(result, verdict);
    }
    if (!has_fault_but_goals(verdict)) {
        result->standing = verdict->outcome == OUTCOME_PASS ? CASE_RIGHT : CASE_UNCHECKED;
        return true;
    }
    bool races = finding_list_has_error(&verdict->findings, RACE_KINDS),
         right = verdict_right_but_racy(verdict);
    if (races && !right && !lab_cases_right_in_some_order(cases, request, &right, error))
        return false;
    result->standing = right ? CASE_RACY : CASE_WRONG;
    result->races_and_wrong = races && !right;
    return true;
}

static bool is_worse(const CaseResult *result, const CaseResult *other)
{
    return result->standing < other->standing ||
           (result->standing == other->standing &&
            g_strv_length(result->missed_goals) > g_strv_length(other->missed_goals));
}

static bool assess_with_both_seeds(const Grader *grader, LabCases *cases, const Exercise *exercise,
                                   size_t index, CaseResult *result, GError **error)
{
    const Case *c = &exercise->cases[index];
    guint32 hidden_seed = hidden_seed_for(grader, exercise),
            seed = c->is_hidden ? hidden_seed : grader->seeds.open;
    if (!assess_case(cases, c, (CaseRequest){index, .seed = seed}, result, error))
        return false;
    if (result->standing < CASE_RACY || seed == hidden_seed)
        return true;
    g_auto(CaseResult) hidden = {.has_hidden_seed = true};
    if (!assess_case(cases, c, (CaseRequest){index, .seed = hidden_seed}, &hidden, error))
        return false;
    if (is_worse(&hidden, result)) {
        CaseResult open = *result;
        *result = hidden;
        result->review = true;
        hidden = open;
    }
    return true;
}

static Attempt attempt_on(const Grader *grader, const Exercise *exercise, const char *path)
{
    return (Attempt){.exercise = exercise,
                     .file = path,
                     .name = exercise->file,
                     .seed = grader->seeds.open,
                     .cancellable = grader->cancellable};
}

static bool assess(const Grader *grader, const AssignedExercise *assigned, const Attempt *attempt,
                   Assessment *assessment, GError **error)
{
    const Exercise *exercise = assigned->exercise;
    g_autoptr(LabCases) cases = lab_cases_new(grader->judge, attempt);
    const Verdict *verdict = assessment->verdict = judge_with_both_seeds(grader, cases, *attempt, error);
    if (!verdict || !assessment_needs_cases(assigned, verdict))
        return verdict != NULL;

    assessment->cases = case_results_new();
    for (size_t i = 0; exercise->cases[i].name; i++) {
        bool has_passed = verdict->outcome == OUTCOME_PASS && !exercise->cases[i].is_hidden;
        CaseResult result = {CASE_RIGHT, .missed_goals = has_passed ? g_new0(char *, 1) : NULL};
        bool assessed = has_passed || assess_with_both_seeds(grader, cases, exercise, i, &result, error);
        g_array_append_val(assessment->cases, result);
        if (!assessed)
            return false;
    }
    return true;
}

bool grader_assess(const Grader *grader, const AssignedExercise *assigned, const char *path,
                   Assessment *assessment, GError **error)
{
    Attempt attempt = attempt_on(grader, assigned->exercise, path);
    return assess(grader, assigned, &attempt, assessment, error);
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

static bool refuse_setup(const Exercise *exercise, const char *what, const char *where, const char *reason,
                         GError **error)
{
    return book_fail(
        error,
        "nobody was marked, because right answers to '%s' could get 0 here. In the sandbox, its %s "
        "%s:\n  %s\n`warpbook doctor` checks this machine, and `warpbook verify` the "
        "exercises. Check any --max-... flags too.",
        exercise->id, what, where, reason);
}

static bool test_model(const Grader *grader, const Exercise *exercise, GError **error)
{
    Attempt attempt = attempt_on(grader, exercise, exercise->solution_path);
    attempt.without_gpu = true;
    g_auto(Assessment) model = {0};
    if (!assess(grader, &(AssignedExercise){.exercise = exercise}, &attempt, &model, error))
        return false;
    g_autofree char *reason = verdict_reason(model.verdict);
    if (model.verdict->outcome != OUTCOME_PASS)
        return refuse_setup(exercise, "model answer does not pass",
                            model.verdict->seed == attempt.seed ? "with the students' seed"
                                                                : "with the hidden seed",
                            reason, error);
    for (guint i = 0; model.cases && i < model.cases->len; i++) {
        const CaseResult *result = &g_array_index(model.cases, CaseResult, i);
        if (result->standing != CASE_RIGHT || *result->missed_goals)
            return refuse_setup(exercise, "model answer does not pass", "a hidden case", result->reason,
                                error);
    }
    return true;
}

bool grader_test_setup(const Grader *grader, const Exercise *exercise, GError **error)
{
    if (exercise->solution_path)
        return test_model(grader, exercise, error);
    // A starter that is meant not to compile shows nothing about the compiler.
    if ((exercise->fails_with & KIND_BIT(KIND_COMPILE_ERROR)) &&
        !checkup_sample_passes(grader->judge, error)) {
        g_prefix_error(error, "nobody was marked, because a right program does not pass in the sandbox: ");
        return false;
    }
    Attempt attempt = attempt_on(grader, exercise, exercise->starter_path);
    attempt.without_gpu = true;
    g_autoptr(LabCases) cases = lab_cases_new(grader->judge, &attempt);
    g_autoptr(Verdict) verdict = judge_open_cases(cases, error);
    if (!verdict || starter_ran(exercise, verdict))
        return verdict != NULL;
    g_autofree char *reason = verdict_reason(verdict);
    return refuse_setup(exercise, "starter does not run", "with the students' seed", reason, error);
}

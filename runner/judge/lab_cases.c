#include "judge/lab_cases.h"

#include "judge/simulate/run.h"
#include "judge/subject/goals.h"
#include "judge/subject/lab_project.h"
#include "judge/witness/search.h"

struct LabCases {
    Judge *judge;
    const Attempt *attempt;
    LabProject *project; // or NULL
};

LabCases *lab_cases_new(Judge *judge, const Attempt *attempt)
{
    LabCases *cases = g_new(LabCases, 1);
    *cases = (LabCases){judge, attempt,
                        attempt->exercise->form == FORM_PROJECT ? lab_project_new(judge, attempt) : NULL};
    return cases;
}

void lab_cases_forget(LabCases *cases)
{
    if (!cases->project)
        return;
    lab_project_free(cases->project);
    cases->project = lab_project_new(cases->judge, cases->attempt);
}

void lab_cases_free(LabCases *cases)
{
    lab_project_free(cases->project);
    g_free(cases);
}

// An attempt on one case, with what it points to.
typedef struct {
    Attempt attempt;
    Exercise exercise;
    Case *cases;
} CaseAttempt;

static void case_attempt_clear(CaseAttempt *one)
{
    g_free(one->cases);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CaseAttempt, case_attempt_clear)

static bool case_attempt_make(CaseAttempt *one, LabCases *cases, CaseRequest request, GError **error)
{
    const Exercise *whole = cases->attempt->exercise;
    one->cases = g_memdup2(whole->cases, (whole->case_count + whole->hidden_case_count + 1) * sizeof(Case));
    if (request.without_goals)
        one->cases[request.index].goal_count = 0;
    one->exercise = exercise_with_one_case(whole, request.index);
    one->exercise.cases = one->cases;

    one->attempt = *cases->attempt;
    one->attempt.exercise = &one->exercise;
    one->attempt.seed = request.seed;
    one->attempt.without_gpu |= !request.with_gpu;
    one->attempt.on_early_verdict = NULL;
    one->attempt.measures_efficiency = goals_need_efficiency(&one->cases[request.index]) ||
                                       (cases->attempt->measures_efficiency && request.index == 0);
    return !cases->project || lab_project_prepare(cases->project, &one->attempt, error);
}

Verdict *lab_cases_judge(LabCases *cases, CaseRequest request, GError **error)
{
    g_auto(CaseAttempt) one = {0};
    Verdict *verdict = case_attempt_make(&one, cases, request, error)
                           ? judge_attempt(cases->judge, &one.attempt, error)
                           : NULL;
    if (verdict && cases->project)
        lab_project_finish(cases->project, &one.exercise, verdict);
    return verdict;
}

static bool try_order(Job *job, const BuiltProgram *program, int schedule, int base, bool *right,
                      GError **error)
{
    json_auto_t *settings = json_pack("{s{si}}", "direction", "base", base);
    g_auto(SimulatorRun) run = {.schedule = schedule, .settings = base ? settings : NULL};
    if (!simulator_run(job, program, &run, error))
        return false;
    *right = run.right && !finding_list_has_error(&run.findings, ALL_KINDS & ~RACE_KINDS);
    return true;
}

bool lab_cases_right_in_some_order(LabCases *cases, CaseRequest request, bool *right, GError **error)
{
    request.without_goals = true;
    g_auto(CaseAttempt) one = {0};
    g_auto(Subject) subject = {0};
    if (!case_attempt_make(&one, cases, request, error) ||
        !subject_open(&subject, cases->judge, &one.attempt, error))
        return false;
    g_autoptr(Job) job = job_new(cases->judge, one.attempt.cancellable);
    g_auto(BuiltProgram) program = {.subject = &subject};
    if (!program_build(job, &program, error))
        return false;
    *right = false;
    // Schedule 1 does the work of streams as early as it can, and schedule 0 as late.
    for (int i = 0; program.executable && !*right && i < 2 * BASE_COUNT; i++)
        if (!try_order(job, &program, i % 2, i / 2, right, error))
            return false;
    return true;
}

static void absorb(Verdict *whole, const Verdict *one, const char *case_name)
{
    verdict_add_findings(whole, &one->findings);
    verdict_add_output(whole, case_name, one->output, one->error_output);
    whole->schedules = MAX(whole->schedules, one->schedules);
    whole->preemptions = MAX(whole->preemptions, one->preemptions);
    whole->orders += one->orders;
    whole->exhaustive &= one->exhaustive;
    whole->results_right &= one->results_right;
    whole->results_compared |= one->results_compared;
    whole->gpu.runs += one->gpu.runs;
    whole->gpu.wrong_runs += one->gpu.wrong_runs;
    whole->seconds += one->seconds;
    whole->broken_setup |= one->broken_setup;
    if (!whole->problem)
        whole->problem = g_strdup(one->problem);
    verdict_decide(whole);
}

// As with a driver, a missed goal is an error only if nothing else is wrong.
static void demote_missed_goals(Verdict *verdict)
{
    FindingList *list = &verdict->findings;
    if (!finding_list_has_error(list, ALL_KINDS & ~KIND_BIT(KIND_GOAL_MISSED)))
        return;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i]->kind == KIND_GOAL_MISSED)
            list->items[i]->severity = SEVERITY_NOTE;
    finding_list_arrange(list);
}

Verdict *lab_cases_judge_open(LabCases *cases, GError **error)
{
    const Attempt *attempt = cases->attempt;
    if (!cases->project)
        return judge_attempt(cases->judge, attempt, error);
    g_autoptr(Verdict) whole = NULL;
    for (size_t i = 0; i < attempt->exercise->case_count; i++) {
        g_autoptr(Verdict) one =
            lab_cases_judge(cases, (CaseRequest){i, attempt->seed, .with_gpu = true}, error);
        if (!one)
            return NULL;
        if (whole)
            absorb(whole, one, attempt->exercise->cases[i].name);
        else
            whole = g_steal_pointer(&one);
        if (whole->schedules == 0 || verdict_has_error(whole, KIND_LIMIT))
            break;
    }
    whole->cases = (int)attempt->exercise->case_count;
    if (!attempt->measures_efficiency)
        g_clear_pointer(&whole->efficiency, json_decref);
    demote_missed_goals(whole);
    return g_steal_pointer(&whole);
}

Verdict *lab_judge_project(Judge *judge, const Attempt *attempt, GError **error)
{
    g_autoptr(LabCases) cases = lab_cases_new(judge, attempt);
    return lab_cases_judge_open(cases, error);
}

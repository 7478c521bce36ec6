#include "judge/simulate/simulate.h"

#include "judge/build/future.h"
#include "judge/simulate/run.h"

enum { MAX_SCHEDULES = 64 };

typedef struct {
    int done, wanted;
} CaseProgress;

typedef struct {
    Job *job;
    const BuiltProgram *program;
    Verdict *verdict;
    size_t case_count;
    CaseProgress *progress; // for each case
    FindingList *findings, *missed_goals;
    bool cut_short;

    // The runs that are known to be needed. They are read in order, however they were run.
    GArray *trials;
    GError **errors;
    gint last_needed;
} Simulation;

// After these the verdict is settled, and further runs would each cost as much again.
static bool ends_the_search(const SimulatorRun *trial)
{
    return finding_list_has_error(&trial->findings, KIND_BIT(KIND_LIMIT) | KIND_BIT(KIND_UNSUPPORTED) |
                                                        KIND_BIT(KIND_COMPILE_ERROR));
}

static void run_trial(size_t index, void *data)
{
    Simulation *simulation = data;
    SimulatorRun *trial = &g_array_index(simulation->trials, SimulatorRun, index);
    if ((gint)index > g_atomic_int_get(&simulation->last_needed))
        return;
    if (simulator_run(simulation->job, simulation->program, trial, &simulation->errors[index]) &&
        !ends_the_search(trial))
        return;
    for (gint last; (last = g_atomic_int_get(&simulation->last_needed)) > (gint)index;)
        g_atomic_int_compare_and_exchange(&simulation->last_needed, last, (gint)index);
}

static void add_output(Verdict *verdict, const BuiltProgram *program, const SimulatorRun *run)
{
    const Subject *subject = program->subject;
    g_autofree char *output = program_rename(program, run->finished.streams[STREAM_OUT]);
    g_autofree char *error_output = program_rename(program, run->finished.streams[STREAM_ERROR]);
    verdict_add_output(verdict, subject->methods->case_name(subject, run->case_index), output, error_output);
}

static void absorb(Simulation *simulation, const SimulatorRun *trial)
{
    Verdict *verdict = simulation->verdict;
    finding_list_merge(simulation->findings, &trial->findings);
    finding_list_merge(simulation->missed_goals, &trial->missed_goals);
    verdict->results_right &= trial->right;
    verdict->schedules = MAX(verdict->schedules, trial->schedule + 1);
    if (trial->schedule == 0)
        add_output(verdict, simulation->program, trial);
    if (trial->schedule == 0 && trial->case_index == 0)
        verdict->measures = json_incref(json_object_get(trial->report, "measures"));
    CaseProgress *progress = &simulation->progress[trial->case_index];
    json_int_t asked = json_integer_at(trial->report, "schedules");
    progress->wanted = (int)CLAMP(asked, progress->wanted, MAX_SCHEDULES);
    simulation->cut_short = ends_the_search(trial);
}

static void clear_trial(void *trial)
{
    simulator_run_clear(trial);
}

static GArray *next_trials(Simulation *simulation)
{
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(SimulatorRun));
    g_array_set_clear_func(trials, clear_trial);
    for (size_t i = 0; i < simulation->case_count && !simulation->cut_short; i++)
        for (CaseProgress *progress = &simulation->progress[i]; progress->done < progress->wanted;
             progress->done++) {
            SimulatorRun trial = {.case_index = i, .schedule = progress->done};
            g_array_append_val(trials, trial);
        }
    return trials;
}

static bool run_trials(Simulation *simulation, GArray *trials, GError **error)
{
    g_autofree GError **errors = g_new0(GError *, trials->len);
    simulation->trials = trials;
    simulation->errors = errors;
    simulation->last_needed = (gint)trials->len - 1;
    // A user's own program may write files, which its runs must not do at once.
    if (simulation->program->subject->self_contained)
        job_for_each(simulation->job, trials->len, run_trial, simulation);
    else
        for (size_t i = 0; i < trials->len; i++)
            run_trial(i, simulation);

    GError *failure = g_steal_pointer(&errors[simulation->last_needed]);
    for (gint i = 0; i <= simulation->last_needed - (failure != NULL); i++)
        absorb(simulation, &g_array_index(trials, SimulatorRun, i));
    for (size_t i = 0; i < trials->len; i++)
        g_clear_error(&errors[i]);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

// On a GPU one process calls a program exercise's code again and again. What that would show must show here
// too, or marks would depend on the machine.
static bool try_repeated_calls(Simulation *simulation, GError **error)
{
    g_auto(SimulatorRun) trial = {.whole = true};
    if (!simulator_run(simulation->job, simulation->program, &trial, error))
        return false;
    for (size_t i = 0; i < trial.findings.count; i++)
        if (trial.findings.items[i]->kind == KIND_WRONG_RESULT)
            finding_set_cause(trial.findings.items[i], (Cause){.id = CAUSE_STATE_KEPT_BETWEEN_CALLS});
    finding_list_merge(simulation->findings, &trial.findings);
    simulation->verdict->results_right &= trial.right;
    return true;
}

bool simulate(Job *job, const BuiltProgram *program, Verdict *verdict, GError **error)
{
    size_t case_count = program->subject->case_count;
    g_autofree CaseProgress *progress = g_new(CaseProgress, case_count);
    for (size_t i = 0; i < case_count; i++)
        progress[i] = (CaseProgress){0, 1};
    g_auto(FindingList) findings = {0};
    g_auto(FindingList) missed_goals = {0};
    Simulation simulation = {job,      program,   verdict,       case_count,
                             progress, &findings, &missed_goals, .cut_short = false};

    verdict->results_right = true;
    bool untroubled = true;
    for (bool more = true; more && untroubled;) {
        g_autoptr(GArray) trials = next_trials(&simulation);
        more = trials->len > 0;
        untroubled = !more || run_trials(&simulation, trials, error);
    }
    if (untroubled && program->subject->seeds > 0 && !finding_list_has_error(&findings, ALL_KINDS) &&
        missed_goals.count == 0)
        untroubled = try_repeated_calls(&simulation, error);
    verdict->results_right &= untroubled && !simulation.cut_short;
    if (!finding_list_has_error(&findings, ALL_KINDS))
        finding_list_merge(&findings, &missed_goals);
    verdict_add_findings(verdict, &findings);
    return untroubled;
}

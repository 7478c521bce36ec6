#include "judge/simulate/simulate.h"

#include "judge/build/future.h"
#include "judge/simulate/explore.h"
#include "judge/simulate/run.h"
#include "sim/schedule/numbers.h"

enum {
    MAX_SCHEDULES = SCHEDULE_COPIES_AT_ONCE,
    // Later ones make threads try again and again, which says nothing about what an answer costs.
    SCHEDULES_WITH_GOALS = SCHEDULE_STALE,
};

typedef struct {
    int done, wanted; // numbered schedules
    json_t *orders;   // as the first one reported them

    Exploration exploration;
    FindingList findings; // that it led to
    bool went_wrong;
    GError *error;
} CaseProgress;

typedef struct {
    Job *job;
    const BuiltProgram *program;
    Verdict *verdict;
    size_t case_count;
    CaseProgress *progress; // for each case
    FindingList *findings, *missed_goals;
    bool cut_short, has_right_run;

    // The runs that are known to be needed. They are read in order, however they were run.
    GArray *runs;
    GError **errors;
    gint last_needed;
} Simulation;

// After these the verdict is settled, and further runs would each cost as much again.
static bool ends_the_search(const SimulatorRun *run)
{
    return finding_list_has_error(&run->findings, KIND_BIT(KIND_LIMIT) | KIND_BIT(KIND_UNSUPPORTED) |
                                                      KIND_BIT(KIND_COMPILE_ERROR));
}

static void run_one(size_t index, void *data)
{
    Simulation *simulation = data;
    SimulatorRun *run = &g_array_index(simulation->runs, SimulatorRun, index);
    if ((gint)index > g_atomic_int_get(&simulation->last_needed))
        return;
    if (simulator_run(simulation->job, simulation->program, run, &simulation->errors[index]) &&
        !ends_the_search(run))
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

static void absorb(Simulation *simulation, const SimulatorRun *run)
{
    Verdict *verdict = simulation->verdict;
    finding_list_merge(simulation->findings, &run->findings);
    if (run->schedule < SCHEDULES_WITH_GOALS)
        finding_list_merge(simulation->missed_goals, &run->missed_goals);
    verdict->results_right &= run->right;
    simulation->has_right_run |= run->right;
    verdict->schedules = MAX(verdict->schedules, run->schedule + 1);
    if (run->schedule == 0)
        add_output(verdict, simulation->program, run);
    if (run->schedule == 0 && run->case_index == 0)
        verdict->measures = json_incref(json_object_get(run->report, "measures"));
    CaseProgress *progress = &simulation->progress[run->case_index];
    if (run->schedule == 0)
        progress->orders = json_incref(json_object_get(run->report, "orders"));
    json_int_t asked = json_integer_at(run->report, "schedules");
    // A launch that is too large to search has only these, and the later ones are random.
    if (asked > SCHEDULE_RANDOM)
        asked *= MAX(simulation->job->judge->options.limits.exploration, 1);
    progress->wanted = (int)CLAMP(asked, progress->wanted, MAX_SCHEDULES);
    simulation->cut_short = ends_the_search(run);
}

static void clear_run(void *run)
{
    simulator_run_clear(run);
}

static GArray *next_runs(Simulation *simulation)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(SimulatorRun));
    g_array_set_clear_func(runs, clear_run);
    for (size_t i = 0; i < simulation->case_count && !simulation->cut_short; i++)
        for (CaseProgress *progress = &simulation->progress[i]; progress->done < progress->wanted;
             progress->done++) {
            SimulatorRun run = {.case_index = i, .schedule = progress->done};
            g_array_append_val(runs, run);
        }
    return runs;
}

// A user's own program may write files, which its runs must not do at once.
static void for_each(Simulation *simulation, size_t count, void (*work)(size_t index, void *data))
{
    if (simulation->program->subject->self_contained)
        job_for_each(simulation->job, count, work, simulation);
    else
        for (size_t i = 0; i < count; i++)
            work(i, simulation);
}

static bool run_all(Simulation *simulation, GArray *runs, GError **error)
{
    g_autofree GError **errors = g_new0(GError *, runs->len);
    simulation->runs = runs;
    simulation->errors = errors;
    simulation->last_needed = (gint)runs->len - 1;
    for_each(simulation, runs->len, run_one);

    GError *failure = g_steal_pointer(&errors[simulation->last_needed]);
    for (gint i = 0; i <= simulation->last_needed - (failure != NULL); i++)
        absorb(simulation, &g_array_index(runs, SimulatorRun, i));
    for (size_t i = 0; i < runs->len; i++)
        g_clear_error(&errors[i]);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static bool note_explored_run(SimulatorRun *run, void *data)
{
    CaseProgress *progress = data;
    finding_list_merge(&progress->findings, &run->findings);
    progress->went_wrong |= !run->right;
    return finding_list_has_error(&run->findings, ALL_KINDS);
}

static void explore_case(size_t index, void *data)
{
    Simulation *simulation = data;
    CaseProgress *progress = &simulation->progress[index];
    explore(simulation->job, simulation->program, &progress->exploration, &progress->error);
}

static bool explore_cases(Simulation *simulation, GError **error)
{
    CaseProgress *cases = simulation->progress, *end = cases + simulation->case_count;
    int sharing = 0;
    for (CaseProgress *progress = cases; progress < end; progress++)
        sharing += orders_lead_further(progress->orders);
    ExplorationBudget budget = exploration_budget(simulation->job, simulation->program->subject);
    budget = (ExplorationBudget){budget.work / MAX(sharing, 1), MAX(budget.runs / MAX(sharing, 1), 3)};
    for (CaseProgress *progress = cases; progress < end; progress++)
        progress->exploration = (Exploration){(size_t)(progress - cases), progress->orders, budget,
                                              .visit = note_explored_run, .data = progress};
    for_each(simulation, simulation->case_count, explore_case);

    Verdict *verdict = simulation->verdict;
    verdict->exhaustive = true;
    for (CaseProgress *progress = cases; progress < end; progress++) {
        if (progress->error) {
            g_propagate_error(error, g_steal_pointer(&progress->error));
            return false;
        }
        finding_list_merge(simulation->findings, &progress->findings);
        verdict->results_right &= !progress->went_wrong;
        verdict->exhaustive &= progress->exploration.exhaustive;
        verdict->preemptions = MAX(verdict->preemptions, progress->exploration.preemptions);
    }
    return true;
}

// The numbered schedules are among the orders of a search that left none out.
static void count_orders(const Simulation *simulation)
{
    Verdict *verdict = simulation->verdict;
    for (const CaseProgress *progress = simulation->progress;
         progress < simulation->progress + simulation->case_count; progress++)
        verdict->orders += verdict->exhaustive ? MAX(progress->exploration.orders, 1)
                                               : progress->exploration.orders + progress->done;
}

// On a GPU one process calls a program exercise's code again and again. What that would show must show here
// too, or marks would depend on the machine.
static bool try_repeated_calls(Simulation *simulation, GError **error)
{
    g_auto(SimulatorRun) run = {.whole = true};
    if (!simulator_run(simulation->job, simulation->program, &run, error))
        return false;
    for (size_t i = 0; i < run.findings.count; i++)
        if (run.findings.items[i]->kind == KIND_WRONG_RESULT)
            finding_set_cause(run.findings.items[i], (Cause){.id = CAUSE_STATE_KEPT_BETWEEN_CALLS});
    finding_list_merge(simulation->findings, &run.findings);
    simulation->verdict->results_right &= run.right;
    return true;
}

// A program has one case, so only the order can differ between its runs.
static void blame_order(const Simulation *simulation)
{
    FindingList *findings = simulation->findings;
    if (simulation->program->subject->attempt->exercise || !simulation->has_right_run ||
        finding_list_has_error(findings, ALL_KINDS & ~KIND_BIT(KIND_WRONG_RESULT)))
        return;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i]->kind == KIND_WRONG_RESULT)
            finding_set_cause(findings->items[i], (Cause){.id = CAUSE_DEPENDS_ON_ORDER});
}

bool simulate(Job *job, const BuiltProgram *program, Verdict *verdict, GError **error)
{
    size_t case_count = program->subject->case_count;
    g_autofree CaseProgress *progress = g_new(CaseProgress, case_count);
    for (size_t i = 0; i < case_count; i++)
        progress[i] = (CaseProgress){.wanted = 1};
    g_auto(FindingList) findings = {0};
    g_auto(FindingList) missed_goals = {0};
    Simulation simulation = {job,      program,   verdict,       case_count,
                             progress, &findings, &missed_goals, .cut_short = false};

    verdict->results_right = true;
    bool untroubled = true;
    for (bool more = true; more && untroubled;) {
        g_autoptr(GArray) runs = next_runs(&simulation);
        more = runs->len > 0;
        untroubled = !more || run_all(&simulation, runs, error);
    }
    if (untroubled && !finding_list_has_error(&findings, ALL_KINDS))
        untroubled = explore_cases(&simulation, error);
    blame_order(&simulation);
    if (untroubled && program->subject->seeds > 0 && !finding_list_has_error(&findings, ALL_KINDS) &&
        missed_goals.count == 0)
        untroubled = try_repeated_calls(&simulation, error);
    verdict->results_right &= untroubled && !simulation.cut_short;
    if (!finding_list_has_error(&findings, ALL_KINDS))
        finding_list_merge(&findings, &missed_goals);
    verdict_add_findings(verdict, &findings);
    verdict->exhaustive &= untroubled;
    count_orders(&simulation);
    for (size_t i = 0; i < case_count; i++) {
        json_decref(progress[i].orders);
        finding_list_clear(&progress[i].findings);
        g_clear_error(&progress[i].error);
    }
    return untroubled;
}

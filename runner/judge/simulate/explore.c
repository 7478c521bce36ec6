#include "judge/simulate/explore.h"

// An exercise is judged on every save, so it gets less.
enum { EXERCISE_WORK = 8000000, EXERCISE_RUNS = 32, PROGRAM_WORK = 32000000, PROGRAM_RUNS = 128 };

typedef struct {
    Job *job;
    const BuiltProgram *program;
    Exploration *exploration;
    ExplorationBudget left;
    GQueue scripts; // those with the fewest departures from the forward schedule first
    gint64 runs;
    bool is_troubled, is_over;
} Explorer;

ExplorationBudget exploration_budget(const Job *job, const Subject *subject)
{
    gint64 times = MAX(job->judge->options.limits.exploration, 1);
    return (ExplorationBudget){times * (subject->has_reference ? EXERCISE_WORK : PROGRAM_WORK),
                               (int)times * (subject->has_reference ? EXERCISE_RUNS : PROGRAM_RUNS)};
}

bool orders_lead_further(const json_t *orders)
{
    return json_object_size(json_object_get(orders, "kernels")) ||
           json_array_size(json_object_get(orders, "alternatives"));
}

static void take_alternatives(Explorer *explorer, const json_t *orders)
{
    explorer->exploration->exhaustive &= json_is_false(json_object_get(orders, "open"));
    const json_t *alternatives = json_object_get(orders, "alternatives");
    for (size_t i = 0; i < json_array_size(alternatives); i++) {
        const json_t *alternative = json_array_get(alternatives, i);
        if (json_text_at(alternative, "script"))
            (json_is_true(json_object_get(alternative, "faulty")) ? g_queue_push_head : g_queue_push_tail)(
                &explorer->scripts, g_strdup(json_text_at(alternative, "script")));
    }
}

// Nothing that a search reports is a verdict, so trouble in it only leaves orders untried.
static void search(Explorer *explorer, json_t *kernels, const char *script)
{
    Exploration *exploration = explorer->exploration;
    json_auto_t *settings =
        json_pack("{ss* s{sO sI si}}", "script", script, "search", "kernels", kernels, "work",
                  (json_int_t)explorer->left.work, "outcomes", explorer->left.runs);
    json_object_update(settings, exploration->settings);
    json_object_del(settings, "steps"); // a search has no one order to log
    g_auto(SimulatorRun) run = {.case_index = exploration->case_index, .settings = settings};
    if (explorer->left.work > 0 && explorer->left.runs-- > 0)
        simulator_run(explorer->job, explorer->program, &run, NULL);
    const json_t *orders = json_object_get(run.report, "orders");
    exploration->exhaustive &= json_integer_at(orders, "searched") > 0;
    exploration->orders += json_integer_at(orders, "searched");
    exploration->preemptions = MAX(exploration->preemptions, (int)json_integer_at(orders, "preemptions"));
    explorer->left.work -= json_integer_at(orders, "work");
    take_alternatives(explorer, orders);
}

static void follow(Explorer *explorer, const json_t *orders, const char *script)
{
    if (json_object_size(json_object_get(orders, "kernels")))
        search(explorer, json_object_get(orders, "kernels"), script);
    take_alternatives(explorer, orders);
}

// Such a run has a note at each line where a warp split, which is the cause of whatever went wrong.
static void blame_splits(FindingList *findings)
{
    bool went_wrong = finding_list_has_error(findings, ALL_KINDS & ~KIND_BIT(KIND_UNSUPPORTED));
    for (size_t i = 0; went_wrong && i < findings->count; i++)
        if (findings->items[i]->cause_id == CAUSE_ACTIVE_MASK_TRUSTED)
            findings->items[i]->severity = SEVERITY_ERROR;
    if (!went_wrong)
        finding_list_clear(findings);
}

static void visit(Explorer *explorer, SimulatorRun *run, GError **error)
{
    explorer->runs++;
    explorer->is_troubled = !simulator_run(explorer->job, explorer->program, run, error);
    if (run->schedule)
        blame_splits(&run->findings);
    explorer->is_over =
        explorer->is_troubled || explorer->exploration->visit(run, explorer->exploration->data);
}

bool explore(Job *job, const BuiltProgram *program, Exploration *exploration, GError **error)
{
    Explorer explorer = {job, program, exploration, exploration->budget, .scripts = G_QUEUE_INIT};
    exploration->exhaustive = true;
    const json_t *splitting = json_object_get(exploration->first, "splitting");
    for (size_t i = 0; i < json_array_size(splitting) && !explorer.is_over; i++) {
        g_auto(SimulatorRun) run = {exploration->case_index,
                                    .schedule = (int)json_integer_value(json_array_get(splitting, i))};
        visit(&explorer, &run, error);
    }
    if (!explorer.is_over)
        follow(&explorer, exploration->first, NULL);
    while (!explorer.is_over && explorer.scripts.length && explorer.left.runs-- > 0) {
        g_autofree char *script = g_queue_pop_head(&explorer.scripts);
        json_auto_t *settings = json_pack("{ss}", "script", script);
        json_object_update(settings, exploration->settings);
        g_auto(SimulatorRun) run = {.case_index = exploration->case_index, .settings = settings};
        visit(&explorer, &run, error);
        if (!explorer.is_over)
            follow(&explorer, json_object_get(run.report, "orders"), script);
    }
    exploration->orders = MAX(exploration->orders, explorer.runs);
    exploration->exhaustive &= !explorer.is_over && !explorer.scripts.length;
    g_queue_clear_full(&explorer.scripts, g_free);
    return !explorer.is_troubled && !g_cancellable_set_error_if_cancelled(job->cancellable, error);
}

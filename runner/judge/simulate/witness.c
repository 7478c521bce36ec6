#include "judge/simulate/witness.h"

#include "judge/simulate/explore.h"

enum {
    // The simulator's BaseOrder.
    BASE_LOCKSTEP = 1,
    BASE_COUNT = 4,
    MOST_INSTRUCTIONS = 4000000,
    MOST_HOST_STEPS = 50000000,
    NUMBERED_SCHEDULES = 5,
    MOST_RUNS = 24,
};

Harm run_harm(const SimulatorRun *run)
{
    if (finding_list_has_error(&run->findings, KIND_BIT(KIND_DEADLOCK) | KIND_BIT(KIND_LIMIT)))
        return HARM_HANG;
    if (run->right)
        return HARM_NONE;
    return finding_list_has_error(&run->findings, KIND_BIT(KIND_CRASH) | KIND_BIT(KIND_OUT_OF_BOUNDS))
               ? HARM_CRASH
               : HARM_WRONG_RESULT;
}

bool witness_run(Job *job, const BuiltProgram *program, json_t *settings, SimulatorRun *run)
{
    json_auto_t *all = settings;
    json_object_set_new(
        all, "limits",
        json_pack("{si si}", "instructions", MOST_INSTRUCTIONS, "host_steps", MOST_HOST_STEPS));
    run->settings = all;
    bool ran = simulator_run(job, program, run, NULL) && run->report;
    run->settings = NULL;
    for (size_t i = 0; i < run->findings.count; i++)
        ran &=
            run->findings.items[i]->budget == BUDGET_NONE && run->findings.items[i]->kind != KIND_UNSUPPORTED;
    return ran;
}

// One order, and how it ended.
typedef struct {
    json_t *steps; // the report's; NULL if there is no such order
    Harm harm;
    json_t *mismatch;
} Order;

static void order_clear(Order *order)
{
    json_decref(order->steps);
    json_decref(order->mismatch);
    *order = (Order){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

static Order order_of(const SimulatorRun *run, json_t *steps)
{
    Order order = {steps, run_harm(run), NULL};
    for (size_t i = 0; i < run->findings.count && !order.mismatch; i++) {
        json_auto_t *json = run->findings.items[i]->mismatch ? finding_to_json(run->findings.items[i]) : NULL;
        order.mismatch = json_incref(json_object_get(json, "mismatch"));
    }
    return order;
}

typedef struct {
    Job *job;
    const BuiltProgram *program;
    const Finding *finding;
    size_t case_index;
    bool is_too_long;
    Order wrong, right;
} WitnessSearch;

static void search_clear(WitnessSearch *search)
{
    order_clear(&search->wrong);
    order_clear(&search->right);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WitnessSearch, search_clear)

static WitnessSearch search_for(Job *job, const BuiltProgram *program, const Finding *finding)
{
    size_t case_index = finding->run ? (size_t)finding->run->case_index : 0;
    return (WitnessSearch){job, program, finding, case_index, case_index >= program->subject->case_count,
                           {0}, {0}};
}

static bool has_both(const WitnessSearch *search)
{
    return search->wrong.steps && search->right.steps;
}

// Takes the order, if it is the first of its kind.
static void keep(WitnessSearch *search, Order *order)
{
    Order *kept = order->harm == HARM_NONE ? &search->right : &search->wrong;
    if (order->steps && !kept->steps) {
        *kept = *order;
        *order = (Order){0};
    }
}

static bool run_with(WitnessSearch *search, json_t *settings, SimulatorRun *run)
{
    run->case_index = search->case_index;
    if (search->is_too_long)
        json_decref(settings);
    else
        search->is_too_long = !witness_run(search->job, search->program, settings, run) &&
                              !search->right.steps && !search->wrong.steps;
    return !search->is_too_long && run->report;
}

static Order direct_race(WitnessSearch *search, int base, const char *key, int first, bool reads_stale)
{
    g_auto(SimulatorRun) run = {0};
    if (!run_with(search,
                  json_pack("{s{si ss si sb}}", "direction", "base", base, "race", key, "first", first,
                            "stale", reads_stale),
                  &run))
        return (Order){0};
    return order_of(&run, json_incref(json_object_get(run.report, "steps")));
}

static bool was_reached(const Order *order)
{
    return json_is_true(json_object_get(order->steps, "reached"));
}

// True if the order of this one pair decides the result, with all other threads in the base order.
static bool try_pair(WitnessSearch *search, int base, const char *key)
{
    g_auto(Order) usual = direct_race(search, base, key, 0, false);
    g_auto(Order) other = was_reached(&usual) ? direct_race(search, base, key, 1, false) : (Order){0};
    if (was_reached(&usual) && usual.harm == HARM_NONE && (!was_reached(&other) || other.harm == HARM_NONE)) {
        order_clear(&other);
        other = direct_race(search, base, key, 0, true);
    }
    bool decides =
        was_reached(&usual) && was_reached(&other) && (usual.harm == HARM_NONE) != (other.harm == HARM_NONE);
    if (decides)
        search_clear(search);
    if (was_reached(&usual))
        keep(search, &usual);
    if (was_reached(&other))
        keep(search, &other);
    return decides;
}

// In another order, other threads may race at the same lines.
static char *key_in_base(WitnessSearch *search, int base)
{
    g_auto(SimulatorRun) run = {0};
    const Finding *twin = run_with(search, json_pack("{s{si}}", "direction", "base", base), &run)
                              ? finding_list_twin(&run.findings, search->finding)
                              : NULL;
    return twin && g_strcmp0(twin->replay_key, search->finding->replay_key) != 0 ? g_strdup(twin->replay_key)
                                                                                 : NULL;
}

static void search_launch_race(WitnessSearch *search)
{
    for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++)
        if (try_pair(search, base, search->finding->replay_key))
            return;
    for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++) {
        g_autofree char *key = key_in_base(search, base);
        if (key && try_pair(search, base, key))
            return;
    }
}

static json_t *party_step(const FindingParty *party, const char *element)
{
    const char *verb = party->action == PARTY_READS    ? "read"
                       : party->action == PARTY_WRITES ? "wrote"
                                                       : "updated";
    return json_pack("{ss ss* si so}", "who", party->who, "file", party->site ? party->site->file : NULL,
                     "line", party->site ? party->site->line : 0, "text",
                     json_sprintf("%s %s", verb, element));
}

// A run reports the two sides of a race between tasks in the order in which they ran.
static json_t *steps_of_parties(const Finding *race)
{
    const char *element = race->object && race->object->name ? race->object->name : "the memory";
    json_t *first = party_step(&race->parties[0], element), *second = party_step(&race->parties[1], element);
    json_t *summary =
        json_sprintf("First %s %s, and only then %s %s.", race->parties[0].who, json_text_at(first, "text"),
                     race->parties[1].who, json_text_at(second, "text"));
    return json_pack("{so s[oo]}", "summary", summary, "steps", first, second);
}

static bool note_run(SimulatorRun *run, void *data)
{
    WitnessSearch *search = data;
    const Finding *finding = search->finding, *twin = finding_list_twin(&run->findings, finding);
    json_t *steps = twin && !twin->replay_key && twin->party_count == 2
                        ? steps_of_parties(twin)
                        : json_incref(json_object_get(run->report, "steps"));
    g_auto(Order) order = order_of(run, steps);
    if (order.harm == HARM_NONE || twin || finding_list_has_error(&run->findings, KIND_BIT(finding->kind)))
        keep(search, &order);
    return has_both(search);
}

static void search_other_orders(WitnessSearch *search)
{
    const FindingRun *origin = search->finding->run;
    if (origin && origin->script) {
        g_auto(SimulatorRun) run = {0};
        if (run_with(search, json_pack("{ss sb}", "script", origin->script, "steps", true), &run))
            note_run(&run, search);
    }
    g_auto(SimulatorRun) forward = {0};
    if (!run_with(search, json_object(), &forward) || note_run(&forward, search))
        return;
    bool is_between_tasks = search->finding->party_count == 2 && !search->finding->replay_key;
    for (int schedule = 1; is_between_tasks && schedule < NUMBERED_SCHEDULES; schedule++) {
        g_auto(SimulatorRun) run = {.schedule = schedule};
        if (run_with(search, json_object(), &run) && note_run(&run, search))
            return;
    }
    Exploration exploration = {search->case_index,
                               json_object_get(forward.report, "orders"),
                               exploration_budget(search->job, search->program->subject),
                               .logs_steps = true,
                               .visit = note_run,
                               .data = search};
    exploration.budget.runs = MIN(exploration.budget.runs, MOST_RUNS);
    explore(search->job, search->program, &exploration, NULL);
}

static json_t *steps_json(const Order *order)
{
    json_t *steps = order->steps ? json_array() : NULL, *step = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(order->steps, "steps"), index, step) json_array_append_new(
        steps, json_pack("{sO* sO* sO* sO*}", "who", json_object_get(step, "who"), "file",
                         json_object_get(step, "file"), "line", json_object_get(step, "line"), "text",
                         json_object_get(step, "text")));
    return steps;
}

static json_t *witness_json(const WitnessSearch *search)
{
    static const char *const OUTCOMES[] = {[HARM_NONE] = "none",
                                           [HARM_WRONG_RESULT] = "wrong-result",
                                           [HARM_HANG] = "hang",
                                           [HARM_CRASH] = "crash"};
    const Order *wrong = &search->wrong;
    if (wrong->steps)
        return json_pack("{ss ss so so* sO* sO*}", "outcome", OUTCOMES[wrong->harm], "summary",
                         json_text_at(wrong->steps, "summary"), "steps", steps_json(wrong), "right",
                         steps_json(&search->right), "mismatch", wrong->mismatch, "threads",
                         json_object_get(wrong->steps, "threads"));
    if (!search->right.steps || !finding_is_race(search->finding))
        return NULL;
    return json_pack(
        "{ss ss s[] so}", "outcome", OUTCOMES[HARM_NONE], "summary",
        search->program->subject->has_reference
            ? "The result was right in every order that was tried. CUDA still does not guarantee it."
            : "The program exited with status 0 in every order that was tried. Its output was not compared.",
        "steps", "right", steps_json(&search->right));
}

void witness_find(Job *job, const BuiltProgram *program, Finding *finding)
{
    g_auto(WitnessSearch) search = search_for(job, program, finding);
    if (finding->replay_key)
        search_launch_race(&search);
    if (!search.wrong.steps && !search.is_too_long)
        search_other_orders(&search);
    json_decref(finding->witness);
    finding->witness = witness_json(&search);
}

json_t *witness_right_direction(Job *job, const BuiltProgram *program, size_t case_index)
{
    for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++) {
        g_auto(SimulatorRun) run = {.case_index = case_index};
        if (witness_run(job, program, json_pack("{s{si}}", "direction", "base", base), &run) && run.right)
            return json_pack("{si}", "base", base);
    }
    return json_pack("{si}", "base", BASE_LOCKSTEP);
}

json_t *witness_replay(Job *job, const BuiltProgram *program, const Finding *race, int first)
{
    g_auto(WitnessSearch) search = search_for(job, program, race);
    if (!race->replay_key || search.is_too_long)
        return NULL;
    json_auto_t *direction = witness_right_direction(job, program, search.case_index);
    json_object_update_new(direction, json_pack("{ss si}", "race", race->replay_key, "first", first));
    json_auto_t *settings = json_pack("{sO}", "direction", direction);
    g_auto(SimulatorRun) run = {.case_index = search.case_index, .settings = settings};
    if (!simulator_run(job, program, &run, NULL) || !run.report)
        return NULL;
    json_t *steps = json_object_get(run.report, "steps");
    json_t *replay = steps ? json_incref(steps) : json_pack("{sb s[]}", "reached", false, "steps");
    json_object_set_new(replay, "results_right", json_boolean(run.right));
    return replay;
}

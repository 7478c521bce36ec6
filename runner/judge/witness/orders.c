// Looks for a witness among the orders of whole runs.
#include "judge/simulate/explore.h"
#include "judge/witness/search.h"
#include "sim/schedule/numbers.h"

enum { MOST_RUNS = 24 };

// The simulator's schedules that change the order of tasks most.
static const int TASK_SCHEDULES[] = {SCHEDULE_REVERSED, SCHEDULE_NEWEST_TASK_FIRST, SCHEDULE_IN_STEP,
                                     SCHEDULE_IN_STEP_REVERSED, SCHEDULE_RANDOM};

static const char *verb_of(const FindingParty *party)
{
    return party->action == PARTY_READS ? "read" : party->action == PARTY_WRITES ? "wrote" : "updated";
}

static json_t *party_step(const FindingParty *party, const char *element)
{
    return json_pack("{ss ss* si so sb}", "who", party->who, "file", party->site ? party->site->file : NULL,
                     "line", party->site ? party->site->line : 0, "text",
                     json_sprintf("%s %s", verb_of(party), element), "racing", true);
}

static bool was_overtaken(const Finding *race, const json_t *report)
{
    const FindingSite *first = race->parties[0].site, *second = race->parties[1].site;
    json_auto_t *lines = json_pack("[ii]", first ? first->line : 0, second ? second->line : 0);
    const json_t *pairs = json_object_get(report, "overtaken");
    for (size_t i = 0; i < json_array_size(pairs); i++)
        if (json_equal(json_array_get(pairs, i), lines))
            return true;
    return false;
}

// The two sides of a race between tasks come in the order of their calls.
static json_t *steps_of_parties(const Finding *race, bool overtakes)
{
    g_autofree char *element = race->object && race->object->name
                                   ? g_strdup_printf("`%s`", race->object->name)
                                   : g_strdup("the memory");
    const FindingParty *first = &race->parties[overtakes], *second = &race->parties[!overtakes];
    json_t *first_step = party_step(first, element), *second_step = party_step(second, element);
    json_t *summary =
        json_sprintf("%s %s before %s %s it, although the program issued them in the other order.",
                     first->who, json_text_at(first_step, "text"), second->who, verb_of(second));
    return json_pack("{so s[oo]}", "summary", summary, "steps", first_step, second_step);
}

bool race_is_with_a_copy(const Finding *finding)
{
    return finding->party_count == 2 &&
           (finding->kind == KIND_SHARED_RACE || finding->kind == KIND_GLOBAL_RACE) &&
           (!finding->replay_key || finding->cause_id == CAUSE_ASYNC_COPY_IN_FLIGHT);
}

bool race_is_between_tasks(const Finding *finding)
{
    return finding->party_count == 2 && !finding->replay_key && !race_is_with_a_copy(finding);
}

static bool shows_a_line_of(const json_t *order, const Finding *race)
{
    const json_t *steps = json_object_get(order, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++)
        for (size_t side = 0; side < race->party_count; side++)
            if (race->parties[side].site &&
                race->parties[side].site->line == json_integer_at(json_array_get(steps, i), "line"))
                return true;
    return false;
}

// In a loop, two lines also race from one round to the next. So another run's twin of a race may have its
// sides the other way round, and the finding's own sides are the ones that count.
static bool note_run(SimulatorRun *run, void *data)
{
    WitnessSearch *search = data;
    const Finding *finding = search->finding, *twin = finding_list_twin(&run->findings, finding);
    if (!race_is_between_tasks(finding)) {
        g_auto(Order) order = order_of(run, json_incref(json_object_get(run->report, "steps")));
        bool is_related = !finding_is_race(finding) || shows_a_line_of(order.steps, finding);
        if (order.harm == HARM_NONE ||
            (is_related && finding_list_has_error(&run->findings, KIND_BIT(finding->kind))))
            witness_search_keep(search, &order);
    } else if (twin && race_is_between_tasks(twin)) {
        bool overtakes = was_overtaken(finding, run->report);
        g_auto(Order) order = order_of(run, steps_of_parties(finding, overtakes));
        if (overtakes == (order.harm != HARM_NONE))
            witness_search_keep(search, &order);
    }
    return witness_search_has_both(search);
}

void witness_search_orders(WitnessSearch *search)
{
    const FindingRun *origin = search->finding->run;
    if (origin && origin->script) {
        g_auto(SimulatorRun) run = {0};
        if (witness_search_run(search, json_pack("{ss sb}", "script", origin->script, "steps", true), &run))
            note_run(&run, search);
    }
    g_auto(SimulatorRun) forward = {0};
    if (!witness_search_run(search, json_pack("{sb}", "steps", true), &forward) || note_run(&forward, search))
        return;
    for (size_t i = 0; race_is_between_tasks(search->finding) && i < G_N_ELEMENTS(TASK_SCHEDULES); i++) {
        g_auto(SimulatorRun) run = {.schedule = TASK_SCHEDULES[i]};
        if (witness_search_run(search, json_pack("{sb}", "steps", true), &run) && note_run(&run, search))
            return;
    }
    json_auto_t *settings =
        json_pack("{sb s{ss*}}", "steps", true, "direction", "race", search->finding->replay_key);
    Exploration exploration = {search->case_index,
                               json_object_get(forward.report, "orders"),
                               exploration_budget(search->job, search->program->subject),
                               .settings = settings,
                               .visit = note_run,
                               .data = search};
    exploration.budget.runs = MIN(exploration.budget.runs, MOST_RUNS);
    explore(search->job, search->program, &exploration, NULL);
}

static json_t *steps_of_copy(const Finding *race, bool lands_late)
{
    g_autofree char *element = g_strdup_printf("`%s`", race->object->element);
    size_t copy_side = race->parties[1].is_async_copy && !race->parties[0].is_async_copy;
    FindingParty copy = race->parties[copy_side];
    copy.who = "the asynchronous operation";
    const FindingParty *first = lands_late ? &race->parties[!copy_side] : &copy,
                       *second = lands_late ? &copy : &race->parties[!copy_side];
    json_t *first_step = party_step(first, element);
    return json_pack("{so s[oo]}", "summary",
                     json_sprintf("%s %s before %s %s it.", first->who, json_text_at(first_step, "text"),
                                  second->who, verb_of(second)),
                     "steps", first_step, party_step(second, element));
}

// A copy takes effect as late as is allowed, but in one schedule at once. Only if that one is right is the
// copy to blame.
void witness_search_copy(WitnessSearch *search)
{
    g_auto(SimulatorRun) late = {0};
    g_auto(SimulatorRun) early = {.schedule = SCHEDULE_COPIES_AT_ONCE};
    if (!search->finding->object || !witness_search_run(search, json_object(), &late) ||
        !witness_search_run(search, json_object(), &early) || !early.right)
        return;
    g_auto(Order) right = order_of(&early, steps_of_copy(search->finding, false));
    g_auto(Order) other = order_of(&late, steps_of_copy(search->finding, true));
    witness_search_keep(search, &right);
    witness_search_keep(search, &other);
}

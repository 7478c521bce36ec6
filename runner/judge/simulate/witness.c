#include "judge/simulate/witness.h"

#include "judge/simulate/explore.h"

enum {
    // The simulator's BaseOrder.
    BASE_LOCKSTEP = 1,
    BASE_COUNT = 4,
    MOST_INSTRUCTIONS = 4000000,
    MOST_HOST_STEPS = 50000000,
    MOST_CASES = 4,
    MOST_RUNS = 24,
    SCHEDULE_COPIES_AT_ONCE = 98, // the simulator's
};

// The simulator's schedules that change the order of tasks most.
static const int TASK_SCHEDULES[] = {1, 99, 2, 3, 4};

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
    const char *case_name;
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
    Order order = {steps, run_harm(run), NULL, NULL};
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
    int clarity; // of the two as a pair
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
    return (WitnessSearch){
        job, program, finding, case_index, case_index >= program->subject->case_count, .clarity = 0};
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
        kept->case_name =
            search->program->subject->methods->case_name(search->program->subject, search->case_index);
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

static bool differ_in(const Order *a, const Order *b, const char *key)
{
    return g_strcmp0(json_text_at(a->steps, key), json_text_at(b->steps, key)) != 0;
}

// How well a pair of accesses shows the harm, from least to most.
enum { NO_HARM, ALWAYS_WRONG, WRONG_AND_VALUES_DIFFER, DELAY_DECIDES, PAIR_DECIDES };

static const json_t *racing_step(const Order *order, bool is_first)
{
    const json_t *steps = json_object_get(order->steps, "steps"), *step = NULL;
    size_t index = 0;
    json_array_foreach(steps, index,
                       step) if (json_object_get(step, "racing") &&
                                 is_first == (json_integer_at(step, "party") ==
                                              json_integer_at(order->steps, "first"))) return step;
    return NULL;
}

// Where every order is wrong, the author is taken to have meant the order of the lines, or a write before a
// read.
static bool seems_unintended(const Order *order)
{
    const json_t *first = racing_step(order, true), *second = racing_step(order, false);
    if (json_integer_at(first, "line") != json_integer_at(second, "line"))
        return json_integer_at(first, "line") > json_integer_at(second, "line");
    return g_strcmp0(json_text_at(first, "action"), "read") == 0;
}

// A thread that is held back lets others pass too, and they may be the ones that do harm.
static void blame_delay(Order *wrong)
{
    const json_t *late = racing_step(wrong, false);
    if (late)
        json_object_set_new(wrong->steps, "summary",
                            json_sprintf("The result is wrong when %s is late at line %d.",
                                         json_text_at(late, "who"), (int)json_integer_at(late, "line")));
}

// Tries both orders of one pair of accesses, with all other threads in the base order. True if that pair's
// values and the result both depend on the order.
static bool try_pair(WitnessSearch *search, int base, const char *key)
{
    g_auto(Order) usual = direct_race(search, base, key, 0, false);
    if (!was_reached(&usual))
        return false;
    g_auto(Order) other = direct_race(search, base, key, 1, false);
    if (usual.harm == HARM_NONE && (!was_reached(&other) || other.harm == HARM_NONE)) {
        order_clear(&other);
        other = direct_race(search, base, key, 0, true);
    }
    bool decides = was_reached(&other) && (usual.harm == HARM_NONE) != (other.harm == HARM_NONE);
    bool values_differ = was_reached(&other) &&
                         differ_in(&usual, &other, json_text_at(usual.steps, "read") ? "read" : "final");
    int clarity = decides                   ? (values_differ ? PAIR_DECIDES : DELAY_DECIDES)
                  : usual.harm == HARM_NONE ? NO_HARM
                  : values_differ           ? WRONG_AND_VALUES_DIFFER
                                            : ALWAYS_WRONG;
    if (clarity == DELAY_DECIDES)
        blame_delay(usual.harm == HARM_NONE ? &other : &usual);
    if (clarity > search->clarity) {
        order_clear(&search->wrong);
        if (decides)
            order_clear(&search->right);
        search->clarity = clarity;
    }
    if (was_reached(&other) && (decides || seems_unintended(&other)))
        keep(search, &other);
    keep(search, &usual);
    return clarity == PAIR_DECIDES;
}

// In another order, other threads may race at the same lines.
static char *key_in_base(WitnessSearch *search, int base)
{
    g_auto(SimulatorRun) run = {0};
    const Finding *twin = run_with(search, json_pack("{s{si}}", "direction", "base", base), &run)
                              ? finding_list_twin(&run.findings, search->finding)
                              : NULL;
    return twin ? g_strdup(twin->replay_key) : NULL;
}

// The finding's own pair comes first. It may do no harm, and other pairs or other cases may.
static void search_launch_race(WitnessSearch *search)
{
    for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++)
        if (try_pair(search, base, search->finding->replay_key))
            return;
    size_t cases = search->program->subject->case_count, own_case = search->case_index;
    for (size_t i = 0; i < MIN(cases, MOST_CASES); i++)
        for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++) {
            search->case_index = (own_case + i) % cases;
            g_autofree char *key = key_in_base(search, base);
            if (key && (i > 0 || strcmp(key, search->finding->replay_key) != 0) &&
                try_pair(search, base, key))
                return;
        }
    search->case_index = own_case;
}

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

// Such a race is within a launch, but one side is no step of a thread.
static bool is_with_a_copy_in_flight(const Finding *finding)
{
    return finding->party_count == 2 &&
           (finding->kind == KIND_SHARED_RACE || finding->kind == KIND_GLOBAL_RACE) &&
           (!finding->replay_key || finding->cause_id == CAUSE_ASYNC_COPY_IN_FLIGHT);
}

static bool is_between_tasks(const Finding *finding)
{
    return finding->party_count == 2 && !finding->replay_key && !is_with_a_copy_in_flight(finding);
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
    if (!is_between_tasks(finding)) {
        g_auto(Order) order = order_of(run, json_incref(json_object_get(run->report, "steps")));
        bool is_related = !finding_is_race(finding) || shows_a_line_of(order.steps, finding);
        if (order.harm == HARM_NONE ||
            (is_related && finding_list_has_error(&run->findings, KIND_BIT(finding->kind))))
            keep(search, &order);
    } else if (twin && is_between_tasks(twin)) {
        bool overtakes = was_overtaken(finding, run->report);
        g_auto(Order) order = order_of(run, steps_of_parties(finding, overtakes));
        if (overtakes == (order.harm != HARM_NONE))
            keep(search, &order);
    }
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
    if (!run_with(search, json_pack("{sb}", "steps", true), &forward) || note_run(&forward, search))
        return;
    for (size_t i = 0; is_between_tasks(search->finding) && i < G_N_ELEMENTS(TASK_SCHEDULES); i++) {
        g_auto(SimulatorRun) run = {.schedule = TASK_SCHEDULES[i]};
        if (run_with(search, json_pack("{sb}", "steps", true), &run) && note_run(&run, search))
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
    size_t copy_side = race->replay_key && race->parties[0].action == PARTY_READS;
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
static void search_copy_race(WitnessSearch *search)
{
    g_auto(SimulatorRun) late = {0};
    g_auto(SimulatorRun) early = {.schedule = SCHEDULE_COPIES_AT_ONCE};
    if (!search->finding->object || !run_with(search, json_object(), &late) ||
        !run_with(search, json_object(), &early) || !early.right)
        return;
    g_auto(Order) right = order_of(&early, steps_of_copy(search->finding, false));
    g_auto(Order) other = order_of(&late, steps_of_copy(search->finding, true));
    keep(search, &right);
    keep(search, &other);
}

static json_t *steps_json(const Order *order)
{
    json_t *steps = order->steps ? json_array() : NULL, *step = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(order->steps, "steps"), index, step) json_array_append_new(
        steps, json_pack("{sO* sO* sO* sO* sO*}", "who", json_object_get(step, "who"), "file",
                         json_object_get(step, "file"), "line", json_object_get(step, "line"), "text",
                         json_object_get(step, "text"), "racing", json_object_get(step, "racing")));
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
        return json_pack("{ss ss so so* sO* sO* ss*}", "outcome", OUTCOMES[wrong->harm], "summary",
                         json_text_at(wrong->steps, "summary"), "steps", steps_json(wrong), "right",
                         steps_json(&search->right), "mismatch", wrong->mismatch, "threads",
                         json_object_get(wrong->steps, "threads"), "case_name", wrong->case_name);
    if (!search->right.steps || !finding_is_race(search->finding))
        return NULL;
    json_t *summary = search->right.case_name
                          ? json_sprintf("In case \"%s\", this race changed the result in no order that was "
                                         "tried. CUDA still does not guarantee the result.",
                                         search->right.case_name)
                          : json_string("The program exited with status 0 in every order that was tried. Its "
                                        "output was not compared.");
    return json_pack("{ss so s[] so}", "outcome", OUTCOMES[HARM_NONE], "summary", summary, "steps", "right",
                     steps_json(&search->right));
}

void witness_find(Job *job, const BuiltProgram *program, Finding *finding)
{
    g_auto(WitnessSearch) search = search_for(job, program, finding);
    bool is_copy = is_with_a_copy_in_flight(finding);
    if (finding->replay_key && !is_copy)
        search_launch_race(&search);
    size_t cases = is_between_tasks(finding) || is_copy ? MIN(program->subject->case_count, MOST_CASES) : 1;
    for (size_t i = 0; i < cases && !search.wrong.steps && !search.is_too_long; i++) {
        (is_copy ? search_copy_race : search_other_orders)(&search);
        search.case_index = (search.case_index + 1) % program->subject->case_count;
    }
    json_decref(finding->witness);
    finding->witness = witness_json(&search);
}

json_t *witness_right_direction(Job *job, const BuiltProgram *program, size_t case_index)
{
    json_t *direction = NULL;
    for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++) {
        g_auto(SimulatorRun) run = {.case_index = case_index};
        bool is_right =
            witness_run(job, program, json_pack("{s{si}}", "direction", "base", base), &run) && run.right;
        if (is_right || !direction) {
            json_decref(direction);
            direction = json_pack("{si sO*}", "base", base, "inputs", json_object_get(run.report, "inputs"));
        }
        if (is_right)
            break;
    }
    return direction;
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

// Looks for a witness by putting the two accesses of a race in each order.
#include "judge/witness/search.h"

static Order direct_race(WitnessSearch *search, int base, const char *key, int first, bool reads_stale)
{
    g_auto(SimulatorRun) run = {0};
    if (!witness_search_run(search,
                            json_pack("{s{si ss si sb}}", "direction", "base", base, "race", key, "first",
                                      first, "stale", reads_stale),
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
        witness_search_keep(search, &other);
    witness_search_keep(search, &usual);
    return clarity == PAIR_DECIDES;
}

// In another order, other threads may race at the same lines.
static char *key_in_base(WitnessSearch *search, int base)
{
    g_auto(SimulatorRun) run = {0};
    const Finding *twin = witness_search_run(search, json_pack("{s{si}}", "direction", "base", base), &run)
                              ? finding_list_twin(&run.findings, search->finding)
                              : NULL;
    return twin ? g_strdup(twin->replay_key) : NULL;
}

// The finding's own pair comes first. It may do no harm, and other pairs or other cases may.
void witness_search_pairs(WitnessSearch *search)
{
    for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++)
        if (try_pair(search, base, search->finding->replay_key))
            return;
    size_t cases = search->program->subject->case_count, own_case = search->case_index;
    for (size_t i = 0; i < MIN(cases, MOST_WITNESS_CASES); i++)
        for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++) {
            search->case_index = (own_case + i) % cases;
            g_autofree char *key = key_in_base(search, base);
            if (key && (i > 0 || strcmp(key, search->finding->replay_key) != 0) &&
                try_pair(search, base, key))
                return;
        }
    search->case_index = own_case;
}

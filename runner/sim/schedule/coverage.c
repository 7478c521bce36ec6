#include "sim/schedule/coverage.h"

#include "sim/base/support.h"
#include "sim/model/settings.h"
#include "sim/schedule/policies.h"
#include "sim/schedule/trace.h"

#include <stdlib.h>

enum {
    BOTH_ENDS = SCHEDULE_REVERSED + 1,
    RANDOM_TOO = SCHEDULE_RANDOM + 1,
    ALL_INTERLEAVED = SCHEDULE_STALE,
    WEAK_TOO = SCHEDULE_WEAK_RANDOM,
    MANY = WEAK_TOO + 6,
    MOST_HOST_ALTERNATIVES = 64,
};

// How many numbered schedules each reason asks for (`if_brief`, when the run was short), and whether a search
// of the launch settles it.
static const struct {
    unsigned schedules, if_brief;
    bool is_searched, concerns_host;
} REASONS[] = {
    [MATTERS_STRONG_ACCESS] = {RANDOM_TOO, WEAK_TOO, .is_searched = true},
    [MATTERS_WAIT_LOOP] = {RANDOM_TOO, MANY, .is_searched = true},
    [MATTERS_STRONG_READ] = {ALL_INTERLEAVED, ALL_INTERLEAVED, .is_searched = true},
    [MATTERS_STALE_VALUE] = {WEAK_TOO, MANY, .is_searched = true},
    [MATTERS_BARRIER_ARRIVAL] = {BOTH_ENDS, ALL_INTERLEAVED, .is_searched = true},
    [MATTERS_WARP_SPLIT] = {1, 1, .is_searched = false},
    [MATTERS_OVERLAP] = {WEAK_TOO, MANY, .is_searched = true},
    [MATTERS_RACE] = {BOTH_ENDS, BOTH_ENDS, .is_searched = false},
    [MATTERS_HOST_POLLING] = {BOTH_ENDS, BOTH_ENDS, .concerns_host = true},
    [MATTERS_HOST_FUNCTION] = {BOTH_ENDS, BOTH_ENDS, .concerns_host = true},
    [MATTERS_HOST_THREAD] = {BOTH_ENDS, MANY, .concerns_host = true},
    [MATTERS_HOST_CONTENTION] = {ALL_INTERLEAVED, ALL_INTERLEAVED, .concerns_host = true},
    [MATTERS_UNEXPLORED] = {1, 1, .is_searched = false},
};

typedef struct {
    uint64_t number;
    uint32_t answer;
} HostAlternative;

static struct {
    unsigned reasons;
    bool is_brief, left_some_out;
    json_t *kernels;
    LIST(HostAlternative) host_alternatives;
    json_t *alternatives;
    SearchSummary searches;
} coverage;

void coverage_note(OrderMatters reason)
{
    coverage.reasons |= 1U << reason;
}

void coverage_note_kernel(const char *symbol)
{
    if (!coverage.kernels)
        coverage.kernels = json_object();
    json_object_set_new(coverage.kernels, symbol, json_true());
}

void coverage_note_brief_run(void)
{
    coverage.is_brief = true;
}

static void add_host_alternative(uint32_t answer)
{
    if (coverage.host_alternatives.count < MOST_HOST_ALTERNATIVES)
        *LIST_ADD(coverage.host_alternatives) = (HostAlternative){trace_length(), answer};
}

void coverage_note_host_choice(ChoiceKind kind, const Candidates *candidates, uint32_t answer)
{
    if (settings.schedule != SCHEDULE_FORWARD || settings.search_work || kind == CHOICE_STALL_QUERY)
        return;
    if (kind == CHOICE_DEVICE_TURNS) {
        add_host_alternative(DEVICE_TURNS_ALL);
        return;
    }
    for (uint32_t other = 0; other < candidates->count; other++)
        if (other != answer)
            add_host_alternative(other);
}

void coverage_add_alternative(char *script, bool seems_faulty)
{
    if (!coverage.alternatives)
        coverage.alternatives = json_array();
    if (script)
        json_array_append_new(coverage.alternatives,
                              json_pack("{ss sb}", "script", script, "faulty", seems_faulty));
    coverage.left_some_out |= !script;
    free(script);
}

void coverage_note_search(SearchSummary summary)
{
    SearchSummary *all = &coverage.searches;
    all->orders += summary.orders;
    all->work += summary.work;
    if (summary.preemptions > all->preemptions)
        all->preemptions = summary.preemptions;
    coverage.left_some_out |= !summary.is_complete;
}

static bool has_reason(size_t reason)
{
    return coverage.reasons >> reason & 1;
}

// An exercise is judged on every save and on several inputs, so it goes without the further schedules.
unsigned coverage_schedules_wanted(void)
{
    unsigned wanted = 1;
    for (size_t reason = 0; reason < COUNT_OF(REASONS); reason++) {
        unsigned asked =
            coverage.is_brief && !settings.has_driver ? REASONS[reason].if_brief : REASONS[reason].schedules;
        if (has_reason(reason) && asked > wanted)
            wanted = asked;
    }
    return wanted;
}

bool coverage_may_be_complete(void)
{
    for (size_t reason = 0; reason < COUNT_OF(REASONS); reason++)
        if (has_reason(reason) && !REASONS[reason].is_searched)
            return false;
    return !coverage.left_some_out;
}

json_t *coverage_json(bool found_fault)
{
    bool is_open = !coverage_may_be_complete(), concerns_host = found_fault;
    for (size_t reason = 0; reason < COUNT_OF(REASONS); reason++)
        concerns_host |= has_reason(reason) && REASONS[reason].concerns_host;
    for (size_t i = 0; concerns_host && coverage.is_brief && i < coverage.host_alternatives.count; i++) {
        const HostAlternative *alternative = &coverage.host_alternatives.items[i];
        coverage_add_alternative(trace_text_with(alternative->number, alternative->answer), false);
    }
    json_t *splitting = has_reason(MATTERS_WARP_SPLIT)
                            ? json_pack("[ii]", SCHEDULE_SPLIT_IN_HALF, SCHEDULE_SPLIT_AT_RANDOM)
                            : NULL;
    return json_pack("{sb so* sO* sO* sI sI si}", "open", is_open, "splitting", splitting, "kernels",
                     coverage.kernels, "alternatives", coverage.alternatives, "searched",
                     (json_int_t)coverage.searches.orders, "work", (json_int_t)coverage.searches.work,
                     "preemptions", (int)coverage.searches.preemptions);
}

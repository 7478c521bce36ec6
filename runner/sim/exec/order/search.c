#include "sim/exec/order/search.h"

#include "sim/exec/order/history.h"
#include "sim/exec/order/stepping.h"
#include "sim/exec/scheduling.h"
#include "sim/schedule/coverage.h"
#include "sim/schedule/policies.h"
#include "sim/schedule/systematic.h"
#include "sim/schedule/trace.h"

#include <stdlib.h>

enum {
    ATTEMPT_WORK = 300,
    BYTES_PER_WORK = 64,
    RANDOM_SHARE = 8, // one part in so many of the work is kept for random priorities
};

typedef struct {
    Allocation *allocation;
    uint8_t *bytes, *defined;
    Origin *origins;
} SavedMemory;

typedef struct {
    ChoiceKind kind;
    uint32_t answer;
} Answered;

static struct {
    Launch *const *launches;
    size_t count;
    bool is_in_attempt;
    uint64_t trace_start, instructions_at_start;
    size_t errors_at_start;
    LIST(SavedMemory) saved;
    Table outcomes;
    SearchSummary summary;
    uint32_t moves;

    Policy *policy;
    LIST(Answered) answers, kept; // of this attempt, and of the first that went well
    size_t replayed;
    bool has_kept;
    char *kept_script;

    uint64_t work_spent, outcomes_given, main_line; // in the whole run
} search;

bool search_wants(const Launch *launch)
{
    return !trace_is_scripted() && settings_searches(launch->request.kernel->symbol) &&
           launch_fits_stepping(launch) && search.work_spent < settings.search_work;
}

LaunchMode search_choose_mode(void)
{
    Policy *outside = schedule_set_policy(policy_systematic);
    LaunchMode mode = schedule_pick(CHOICE_LAUNCH_MODE, MODE_COUNT);
    schedule_set_policy(outside);
    return mode;
}

static size_t origin_bytes(const Allocation *allocation)
{
    return (allocation->address % 4 + allocation->size + 3) / 4 * sizeof(Origin);
}

static void *copy_of(const void *from, size_t size)
{
    return memcpy(sim_resize(NULL, size + 1), from, size);
}

void search_save_memory(Allocation *allocation)
{
    for (size_t i = search.saved.count; i--;)
        if (search.saved.items[i].allocation == allocation)
            return;
    *LIST_ADD(search.saved) = (SavedMemory){allocation, copy_of(allocation->bytes, allocation->size),
                                            copy_of(allocation->defined, allocation->size),
                                            copy_of(allocation->origins, origin_bytes(allocation))};
}

static bool has_changed(const SavedMemory *saved)
{
    const Allocation *allocation = saved->allocation;
    search.summary.work += allocation->size / BYTES_PER_WORK;
    return !allocation->freed && (memcmp(saved->bytes, allocation->bytes, allocation->size) != 0 ||
                                  memcmp(saved->defined, allocation->defined, allocation->size) != 0);
}

// All that later code can learn of an order is what it left in memory.
static uint64_t outcome_hash(void)
{
    uint64_t sum = 0;
    for (const SavedMemory *saved = search.saved.items; saved < search.saved.items + search.saved.count;
         saved++) {
        const Allocation *allocation = saved->allocation;
        for (size_t at = 0, end = has_changed(saved) ? allocation->size : 0; at < end; at++)
            if (allocation->bytes[at] != saved->bytes[at] || allocation->defined[at] != saved->defined[at])
                sum += hash_mix(hash_mix(1, allocation->address + at),
                                allocation->bytes[at] << 8 | allocation->defined[at]) *
                           0x2545f4914f6cdd1d >>
                       1;
    }
    return sum;
}

static void start_again(void)
{
    for (const SavedMemory *saved = search.saved.items; saved < search.saved.items + search.saved.count;
         saved++)
        if (has_changed(saved)) {
            Allocation *allocation = saved->allocation;
            memcpy(allocation->bytes, saved->bytes, allocation->size);
            memcpy(allocation->defined, saved->defined, allocation->size);
            memcpy(allocation->origins, saved->origins, origin_bytes(allocation));
        }
    launches_restart(search.launches, search.count);
    device.instructions = search.instructions_at_start;
    trace_rewind(search.trace_start);
}

// The search for a race's witness goes on past races, to see what they do.
static size_t count_errors(void)
{
    size_t errors = 0;
    for (size_t i = 0; i < findings_count(); i++)
        errors += findings_at(i)->severity == SEVERITY_ERROR &&
                  !(settings.direction.race && finding_is_race(findings_at(i)));
    return errors;
}

// However the run ends, the order that it was in is worth a run of its own.
static void give_last_script(void)
{
    if (search.is_in_attempt) {
        search.summary.is_complete = false;
        coverage_note_search(search.summary);
        coverage_add_alternative(trace_text(trace_length()), true);
        // A witness shows this one beside it.
        if (search.kept_script)
            coverage_add_alternative(search.kept_script, false);
        search.kept_script = NULL;
    } else {
        coverage_add_alternative(trace_text(search.main_line), false);
    }
}

static uint32_t answer_and_remember(ChoiceKind kind, const Candidates *candidates)
{
    uint32_t answer = search.policy(kind, candidates);
    *LIST_ADD(search.answers) = (Answered){kind, answer};
    return answer;
}

static uint32_t answer_as_kept(ChoiceKind kind, const Candidates *candidates)
{
    const Answered *kept = search.replayed < search.kept.count ? &search.kept.items[search.replayed++] : NULL;
    return kept && kept->kind == kind && kept->answer < candidates->count ? kept->answer : candidates->usual;
}

static void note_outcome(void)
{
    void **known = table_slot(&search.outcomes, outcome_hash(), 0);
    if (*known)
        return;
    *known = &search;
    if (search.has_kept) {
        coverage_add_alternative(trace_text(trace_length()), false);
        search.outcomes_given++;
        return;
    }
    search.has_kept = true;
    search.kept_script = trace_text(trace_length());
    for (size_t i = 0; i < search.answers.count; i++)
        *LIST_ADD(search.kept) = search.answers.items[i];
}

static void attempt(Policy *policy, void (*note_move)(uint32_t, bool))
{
    search.policy = policy;
    search.answers.count = 0;
    uint64_t history_work = histories_work();
    SteppingResult result = stepping_run(search.launches, search.count, note_move);
    search.summary.work += ATTEMPT_WORK + result.work + histories_work() - history_work;
    search.summary.orders += result.outcome != STEPPED_IN_VAIN;
    if (result.outcome == STEPPED_TO_FAULT || result.outcome == STEPPED_TO_STOP ||
        count_errors() > search.errors_at_start)
        report_and_stop();
    if (result.outcome == STEPPED_TO_END) {
        search.moves = result.moves;
        note_outcome();
    }
    start_again();
}

static void ignore_move(uint32_t source, bool wrote)
{
    (void)source, (void)wrote;
}

static bool may_go_on(uint64_t work)
{
    return search.summary.work < work && search.outcomes_given < settings.search_outcomes;
}

// Each launch may have half of what is left, so that later ones get their turn.
static void try_orders(void)
{
    uint64_t work = (settings.search_work - search.work_spent) / 2, random_work = work / RANDOM_SHARE;
    systematic_begin();
    while (may_go_on(work - random_work) && systematic_next_attempt()) {
        attempt(policy_systematic, systematic_note_move);
        search.summary.preemptions = systematic_preemptions();
    }
    search.summary.is_complete = systematic_is_complete();
    systematic_end();
    for (uint64_t end = search.summary.work + random_work;
         !search.summary.is_complete && (!search.has_kept || may_go_on(end));) {
        policy_priorities_reset(search.moves);
        attempt(policy_priorities, ignore_move);
    }
}

static void keep_value(void *value)
{
    (void)value;
}

static void forget_launches(void)
{
    while (search.saved.count) {
        SavedMemory *saved = &search.saved.items[--search.saved.count];
        free(saved->bytes);
        free(saved->defined);
        free(saved->origins);
    }
    for (size_t i = 0; i < search.count; i++)
        search.launches[i]->is_searched = false;
    table_free(&search.outcomes, keep_value);
    search.outcomes = (Table){0};
    search.kept.count = search.replayed = 0;
    free(search.kept_script);
    search.kept_script = NULL;
    search.has_kept = search.is_in_attempt = false;
}

void search_launches(Launch *const *launches, size_t count)
{
    if (!search.launches)
        report_before_writing(give_last_script);
    search.launches = launches;
    search.count = count;
    search.is_in_attempt = true;
    search.trace_start = trace_length();
    search.instructions_at_start = device.instructions;
    search.errors_at_start = count_errors();
    search.summary = (SearchSummary){0};
    for (size_t i = 0; i < count; i++)
        launches[i]->is_searched = true;

    Policy *outside = schedule_set_policy(answer_and_remember);
    try_orders();
    schedule_set_policy(answer_as_kept);
    stepping_run(launches, count, NULL);
    schedule_set_policy(outside);

    search.main_line = trace_length();
    search.work_spent += search.summary.work;
    coverage_note_search(search.summary);
    forget_launches();
}

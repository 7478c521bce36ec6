// The steps of two threads around their racing accesses.
#include "sim/exec/order/witness.h"

#include <stdlib.h>

enum { STEPS_BEFORE = 4, STEPS_AFTER = 2 };

static const Cast *cast;

static const ThreadPlayer *player_of(const LoggedStep *step)
{
    return &cast->players[step->thread == cast->players[1].thread];
}

// A thread's steps between the two racing ones hold its fences and flags, so more of those are shown.
static bool is_shown(size_t index)
{
    const ThreadPlayer *player = player_of(step_log_at(index));
    if (!player->has_accessed)
        return false;
    size_t from = index < player->racing_step ? index : player->racing_step, distance = 0;
    size_t to = index + player->racing_step - from;
    for (size_t i = from; i < to && distance <= STEPS_BEFORE; i++)
        distance += player_of(step_log_at(i)) == player;
    bool is_between = (index < cast->players[0].racing_step) != (index < cast->players[1].racing_step);
    return distance <= (is_between ? STEPS_BEFORE : STEPS_AFTER);
}

static bool touches_element(const LoggedStep *step)
{
    const MemoryTarget *target = &step->target;
    return target->allocation &&
           (cast->address - (target->allocation->address + target->offset) < target->size ||
            step == step_log_at(player_of(step)->racing_step));
}

static bool only_writes(const LoggedStep *step)
{
    return step->op == OP_STORE || (step->op == OP_MBARRIER && step->access.wrote);
}

static const char *action_of(const LoggedStep *step)
{
    return !touches_element(step) ? NULL
           : step->op == OP_LOAD  ? "read"
           : only_writes(step)    ? "write"
                                  : "atomic";
}

// The read of the element on which a write is based, if the other thread's write came between the two.
static const LoggedStep *read_before(const LoggedStep *write, const LoggedStep *other)
{
    for (const LoggedStep *step = write; write->op == OP_STORE && step-- != step_log_at(0);)
        if (step->thread == write->thread && touches_element(step))
            return step->op == OP_LOAD && step < other ? step : NULL;
    return NULL;
}

static char *summary_of(const LoggedStep *first, const LoggedStep *second)
{
    if (first->op == OP_MBARRIER || second->op == OP_MBARRIER)
        return sim_format("%s %s `%s` before %s %s it.", first->who.text, step_log_verb(first),
                          first->element, second->who.text, step_log_verb(second));
    bool was_missed = second->access.is_stale && second->access.source_rank < first->access.rank;
    if (was_missed && second->op == OP_STORE)
        return sim_format("%s wrote `%s` = %s, but the earlier write of %s by %s took effect after it.",
                          second->who.text, second->element, second->written, first->written,
                          first->who.text);
    if (was_missed && second->op == OP_ATOMIC)
        return sim_format(
            "%s changed `%s` from %s to %s, although %s had changed it to %s. That update is lost.",
            second->who.text, second->element, second->read, second->written, first->who.text,
            first->written);
    if (was_missed)
        return sim_format(
            "%s read `%s` = %s, although %s had stored %s: nothing orders that store before this read.",
            second->who.text, second->element, second->read, first->who.text, first->written);
    if (first->op == OP_LOAD && strcmp(first->read, "undefined") == 0)
        return sim_format("%s read `%s` before %s had written it, and got garbage.", first->who.text,
                          first->element, second->who.text);
    if (first->op == OP_LOAD)
        return sim_format("%s read `%s` = %s before %s wrote %s to it.", first->who.text, first->element,
                          first->read, second->who.text, second->written);
    if (second->op == OP_LOAD &&
        (strcmp(first->read, "undefined") == 0 || strcmp(first->read, first->written) == 0))
        return sim_format("%s wrote `%s` = %s before %s read it.", first->who.text, first->element,
                          first->written, second->who.text);
    if (second->op == OP_LOAD)
        return sim_format("%s changed `%s` from %s to %s before %s read it.", first->who.text, first->element,
                          first->read, first->written, second->who.text);
    const LoggedStep *outdated = read_before(second, first);
    if (outdated)
        return sim_format("%s read `%s` = %s. Then %s wrote %s to it, and %s overwrote that with %s.",
                          second->who.text, second->element, outdated->read, first->who.text, first->written,
                          second->who.text, second->written);
    if (strcmp(first->written, "undefined") == 0)
        return sim_format("%s changed `%s` while it held garbage, and then %s set it to %s.", first->who.text,
                          first->element, second->who.text, second->written);
    if (strcmp(first->written, second->written) == 0)
        return sim_format("%s wrote `%s` = %s, and then %s wrote the same value to it.", first->who.text,
                          first->element, first->written, second->who.text);
    return sim_format("%s wrote `%s` = %s, and then %s changed it to %s.", first->who.text, first->element,
                      first->written, second->who.text, second->written);
}

static const char *value_after(const LoggedStep *step)
{
    return step->access.is_stale && !(step->op == OP_ATOMIC && step->access.wrote) ? step->newest
                                                                                   : step->written;
}

// `value` is the racing element after each step.
static json_t *steps_json(const char *value)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < step_log_count(); i++) {
        const LoggedStep *step = step_log_at(i);
        if (touches_element(step))
            value = value_after(step);
        json_t *json = is_shown(i) ? step_log_json(step, step->access.is_stale) : NULL;
        json_object_update_new(json,
                               json_pack("{si so* ss* ss}", "party", (int)(player_of(step) - cast->players),
                                         "racing", i == player_of(step)->racing_step ? json_true() : NULL,
                                         "action", action_of(step), "value", value));
        json_array_append_new(steps, json);
    }
    return steps;
}

static void report_steps(void)
{
    const ThreadPlayer *players = cast->players;
    bool has_both = players[0].has_accessed && players[1].has_accessed &&
                    players[0].racing_step < step_log_count() && players[1].racing_step < step_log_count();
    if (!has_both) {
        report_set("steps", json_pack("{sb s[]}", "reached", false, "steps"));
        return;
    }
    bool is_swapped = players[1].racing_step < players[0].racing_step;
    const LoggedStep *first = step_log_at(players[is_swapped].racing_step),
                     *second = step_log_at(players[!is_swapped].racing_step);
    const LoggedStep *reader = first->op == OP_LOAD || only_writes(second) ? first : second;
    char *summary = summary_of(first, second);
    report_set("steps", json_pack("{sb si so so ss* ss}", "reached", !cast->gave_up, "first", is_swapped,
                                  "summary", text_json(summary), "steps", steps_json(first->read), "read",
                                  only_writes(reader) ? NULL : reader->read, "final", value_after(second)));
    free(summary);
}

void witness_follow_race(const Cast *followed)
{
    cast = followed;
    if (cast->size && !settings.direction.is_played)
        report_before_writing(report_steps);
}

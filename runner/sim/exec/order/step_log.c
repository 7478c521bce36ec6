#include "sim/exec/order/step_log.h"

#include "sim/alu/alu.h"
#include "sim/exec/order/director.h"
#include "sim/exec/order/stepping.h"
#include "sim/exec/scheduling.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_STEPS = 20000, ORDERED_STEPS = 64 };

static LIST(LoggedStep) steps;
static char newest[VALUE_TEXT];

size_t step_log_count(void)
{
    return steps.count;
}

const LoggedStep *step_log_at(size_t index)
{
    return &steps.items[index];
}

uint64_t step_log_thread(const Warp *warp, unsigned lane)
{
    return (warp->block->index * warp->block->launch->checked->warps_per_block + warp->index) * WARP_SIZE +
           lane;
}

void step_log_spell_value(MemoryTarget target, char text[VALUE_TEXT])
{
    // An exercise's driver fills its outputs with this: see harness/backend.h.
    const uint64_t poison = UINT64_C(0xf5f5f5f5f5f5f5f5);
    if (settings.has_driver && target.size >= 4 && target_bits(target) == (poison & size_mask(target.size)))
        snprintf(text, VALUE_TEXT, "undefined");
    else
        memory_spell_value(target.allocation, target.offset, target.size, text, VALUE_TEXT);
}

void step_log_spell_element(MemoryTarget target, char text[ELEMENT_TEXT])
{
    memory_spell_element(target.allocation, (int64_t)target.offset, target.size, text, ELEMENT_TEXT);
}

static bool is_logged(const Step *step, unsigned lane)
{
    return step->warp->stepped && step->warp->stepped->logged >> lane & 1 && steps.count < MOST_STEPS;
}

static bool is_access_logged(const Step *step, unsigned lane, MemoryTarget target)
{
    return is_logged(step, lane) && !director_is_input(step_launch(step), target.allocation) &&
           !director_is_private(step, lane, target.allocation);
}

static LoggedStep *add(const Warp *running, unsigned lane, SiteId site, Opcode op)
{
    CheckedWarp *warp = running->checked;
    const Launch *launch = running->block->launch;
    LoggedStep logged = {.launch = warp->block->launch->serial,
                         .company = launch->company,
                         .thread = step_log_thread(running, lane),
                         .who = thread_name(running, 1U << lane),
                         .moment = moment_now(warp, lane),
                         .site = site,
                         .op = op};
    size_t length = strlen(logged.who.text);
    if (launch->has_companions)
        snprintf(logged.who.text + length, sizeof logged.who.text - length, " in launch %u",
                 logged.launch + 1);
    for (size_t i = 0; steps.count < ORDERED_STEPS && i < steps.count; i++)
        logged.follows |= (uint64_t)moment_happens_before(steps.items[i].moment, warp, lane) << i;
    *LIST_ADD(steps) = logged;
    return &steps.items[steps.count - 1];
}

void step_log_before(const Step *step, unsigned lane, MemoryTarget target)
{
    if (is_logged(step, lane))
        step_log_spell_value(target, newest);
}

static LoggedStep *add_access(const Warp *warp, unsigned lane, SiteId site, Opcode op, MemoryTarget target)
{
    LoggedStep *logged = add(warp, lane, site, op);
    logged->target = target;
    logged->location = target_location(target, &warp->block->checked);
    if (warp->block->launch->has_companions)
        launch_name_allocations(warp->block->launch);
    step_log_spell_element(target, logged->element);
    step_log_spell_value(target, logged->read);
    return logged;
}

void step_log_reading(const Step *step, unsigned lane, MemoryTarget target)
{
    if (!is_access_logged(step, lane, target))
        return;
    LoggedStep *logged = add_access(step->warp, lane, step_site(step), step->in->op, target);
    logged->is_exchange = step->in->op == OP_ATOMIC && alu_atomic_is_exchange(step->in);
    memcpy(logged->newest, newest, sizeof newest);
}

void step_log_after(const Step *step, unsigned lane, MemoryTarget target, const WeakAccess *access)
{
    if (!is_access_logged(step, lane, target))
        return;
    LoggedStep *logged = &steps.items[steps.count - 1];
    logged->access = *access;
    step_log_spell_value(target, logged->written);
}

void step_log_revise(const Step *step, MemoryTarget target, double rank, const char read[VALUE_TEXT])
{
    uint64_t location = target_location(target, &step->warp->block->checked);
    for (size_t i = steps.count; i--;) {
        LoggedStep *logged = &steps.items[i];
        if (logged->location == location && logged->access.wrote && logged->access.rank == rank) {
            memcpy(logged->read, read, VALUE_TEXT);
            step_log_spell_value(target, logged->written);
            return;
        }
    }
}

void step_log_whole(const Warp *warp, unsigned lane, SiteId site, Opcode op, bool wrote, MemoryTarget target)
{
    if (steps.count == MOST_STEPS)
        return;
    LoggedStep *logged = add_access(warp, lane, site, op, target);
    logged->access.wrote = wrote;
    // The bits of an mbarrier mean nothing to a reader.
    if (op == OP_MBARRIER)
        snprintf(logged->read, VALUE_TEXT, "%s", target_defined(target) ? "initialised" : "undefined");
    memcpy(logged->written, logged->read, VALUE_TEXT);
}

bool step_log_changes_value(const LoggedStep *step)
{
    return step->access.wrote && strcmp(step->read, step->written) != 0;
}

const char *step_log_verb(const LoggedStep *step)
{
    if (step->op == OP_MBARRIER)
        return step->access.wrote ? "initialised" : "used";
    return step->op == OP_LOAD ? "read" : "wrote";
}

void step_log_other(const Step *step, unsigned lane)
{
    if (is_logged(step, lane))
        add(step->warp, lane, step_site(step), step->in->op);
}

static char *words_of(const LoggedStep *step, bool is_stale)
{
    const char *old = is_stale ? ", an old value" : "";
    switch (step->op) {
    case OP_LOAD:
        return sim_format("read %s = %s%s", step->element, step->read, old);
    case OP_STORE:
        return sim_format("wrote %s = %s%s", step->element, step->written,
                          is_stale ? ", which takes effect before an earlier write" : "");
    case OP_ATOMIC:
        if (!step_log_changes_value(step) && step->is_exchange)
            return sim_format("atomically wrote %s = %s, the value that it had", step->element, step->read);
        if (step->access.wrote && !strcmp(step->written, "undefined"))
            return sim_format("atomically updated %s, whose value is undefined", step->element);
        if (!step_log_changes_value(step))
            return sim_format("atomically read %s = %s%s", step->element, step->read, old);
        return sim_format("atomically changed %s from %s to %s%s", step->element, step->read, step->written,
                          is_stale ? ", without seeing an earlier update" : "");
    case OP_MBARRIER:
        return sim_format("%s the barrier %s", step_log_verb(step), step->element);
    case OP_FENCE:
        return sim_format("ran a fence");
    default:
        return sim_format("arrived at the barrier");
    }
}

json_t *step_log_json(const LoggedStep *step, bool is_stale)
{
    const SourceLine *line = site_user_line(step->site);
    if (!line)
        return NULL;
    char *words = words_of(step, is_stale);
    json_t *json = json_pack("{ss so si so}", "who", step->who.text, "file", text_json(line->file), "line",
                             line->line, "text", text_json(words));
    free(words);
    return json;
}

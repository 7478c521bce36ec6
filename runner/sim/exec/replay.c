// Runs a race again with its two accesses in a chosen order, and traces both threads' lines around them.
#include "sim/exec/access.h"

#include <stdlib.h>

enum { STEPS_BEFORE = 5, STEPS_AFTER = 3, VALUE_TEXT = 48 };

typedef struct {
    uint64_t warp, lane, time, line, writes; // from the key
    Warp *running;
    const SourceLine *at;
    bool has_accessed;
    unsigned steps_since;
} Racer;

typedef struct {
    unsigned party;
    const SourceLine *line;
    const char *action;
    char value[VALUE_TEXT];
} TraceStep;

static struct {
    bool is_loaded, gave_up, is_over;
    uint64_t launch, address, size;
    Racer racers[2];
    const Allocation *allocation;
    LIST(TraceStep) steps;
    bool last_is_open; // its value is still to be read
    char read[VALUE_TEXT], final[VALUE_TEXT];
    bool wants_final;
} replay;

static void spell_present_value(char text[VALUE_TEXT])
{
    const Allocation *allocation = replay.allocation;
    if (!allocation || allocation->freed)
        return;
    // A wide access is shown by its first word.
    size_t offset = replay.address - allocation->address, size = replay.size > 8 ? 4 : replay.size;
    memory_spell_value(allocation, offset,
                       size < allocation->size - offset ? size : allocation->size - offset, text, VALUE_TEXT);
}

// Called before whatever may follow a traced instruction, so that the value is the one that it left.
static void close_last_step(void)
{
    if (replay.last_is_open)
        spell_present_value(replay.steps.items[replay.steps.count - 1].value);
    if (replay.wants_final)
        spell_present_value(replay.final);
    replay.last_is_open = replay.wants_final = false;
}

static void write_trace(void)
{
    json_t *steps = json_array();
    for (const TraceStep *step = replay.steps.items; step < replay.steps.items + replay.steps.count; step++)
        json_array_append_new(steps, json_pack("{s:i, s:o, s:i, s:s*, s:s}", "party", step->party, "file",
                                               text_json(step->line->file), "line", step->line->line,
                                               "action", step->action, "value", step->value));
    bool reached = replay.racers[0].has_accessed && replay.racers[1].has_accessed && !replay.gave_up;
    report_set("replay",
               json_pack("{s:b, s:o, s:s*, s:s*}", "reached", reached, "steps", steps, "read",
                         *replay.read ? replay.read : NULL, "final", *replay.final ? replay.final : NULL));
}

// key = schedule launch address size, then for each party: warp lane time line writes
static void load_key(void)
{
    uint64_t schedule;
    Racer *a = &replay.racers[0], *b = &replay.racers[1];
    uint64_t *fields[] = {&schedule, &replay.launch, &replay.address, &replay.size, &a->warp,
                          &a->lane,  &a->time,       &a->line,        &a->writes,   &b->warp,
                          &b->lane,  &b->time,       &b->line,        &b->writes};
    char *at = (char *)settings.replay_key;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = strtoull(at, &at, 10);
    a->lane %= WARP_SIZE;
    b->lane %= WARP_SIZE;
    replay.is_loaded = true;
    report_before_writing(write_trace);
}

bool replay_traces(Warp *warp)
{
    if (!replay.is_loaded)
        load_key();
    const CheckedLaunch *launch = warp->block->launch->checked;
    bool traces = false;
    for (Racer *racer = replay.racers; racer < replay.racers + 2; racer++)
        if (launch->serial == replay.launch && warp->checked->actor - launch->first_actor == racer->warp) {
            racer->running = warp;
            traces = true;
        }
    return traces;
}

static bool touches_element(const Step *step, unsigned lane)
{
    const Instruction *in = step->in;
    if (in->op != OP_LOAD && in->op != OP_STORE && in->op != OP_ATOMIC)
        return false;
    uint64_t address = step_source(step, 0)[lane] + in->offset;
    if (in->space == SPACE_SHARED)
        address = SHARED_WINDOW + (uint32_t)address;
    return replay.address - address < (uint64_t)in->size * (in->op == OP_ATOMIC ? 1 : in->count);
}

static bool is_racing_access(const Step *step, const Racer *racer, const SourceLine *line)
{
    return !racer->has_accessed && line && line->line == racer->line &&
           step->warp->checked->time >= racer->time &&
           (step->in->op == OP_ATOMIC || (step->in->op == OP_STORE) == racer->writes) &&
           touches_element(step, racer->lane);
}

static void forget_oldest_step(unsigned party)
{
    TraceStep *steps = replay.steps.items, *oldest = NULL;
    unsigned count = 0;
    for (TraceStep *step = steps; step < steps + replay.steps.count; step++)
        if (step->party == party && !count++)
            oldest = step;
    if (count > STEPS_BEFORE)
        memmove(oldest, oldest + 1, (steps + --replay.steps.count - oldest) * sizeof *steps);
}

// A line's step is kept where the thread last worked on it, unless it already shows an access.
static TraceStep *step_for(unsigned party, const SourceLine *line, bool accesses)
{
    Racer *racer = &replay.racers[party];
    bool is_new_line = !racer->at || racer->at->line != line->line;
    racer->at = line;
    for (size_t i = replay.steps.count; !is_new_line && i--;) {
        TraceStep *last = &replay.steps.items[i];
        if (last->party != party)
            continue;
        if (!accesses)
            return NULL;
        if (!last->action)
            memmove(last, last + 1, (--replay.steps.count - i) * sizeof *last);
        break;
    }
    racer->steps_since += racer->has_accessed && is_new_line;
    if (racer->steps_since > STEPS_AFTER)
        return NULL;
    if (!racer->has_accessed)
        forget_oldest_step(party);
    TraceStep *step = LIST_ADD(replay.steps);
    *step = (TraceStep){.party = party, .line = line};
    spell_present_value(step->value);
    return step;
}

static void note_racing_access(const Step *step, Racer *racer)
{
    racer->has_accessed = true;
    if (step->in->op != OP_STORE && !(racer->writes && *replay.read))
        spell_present_value(replay.read);
    replay.wants_final = replay.racers[0].has_accessed && replay.racers[1].has_accessed;
}

static void release_second_racer(void)
{
    Warp *second = replay.racers[!settings.replay_first].running;
    if (replay.racers[settings.replay_first].has_accessed && second && warp_wake(second, GROUP_HELD))
        device.changes++;
}

LaneMask replay_step(const Step *step)
{
    close_last_step();
    release_second_racer();
    const SourceLine *line = replay.is_over ? NULL : site_user_line(step_site(step));
    bool first_has_gone = replay.racers[settings.replay_first].has_accessed;
    LaneMask held = 0;
    for (unsigned party = 0; line && party < 2; party++) {
        Racer *racer = &replay.racers[party];
        if (racer->running != step->warp || !(step->lanes >> racer->lane & 1))
            continue;
        if (!replay.allocation)
            replay.allocation = region_near(step, replay.address).allocation;
        bool is_racing = is_racing_access(step, racer, line), accesses = touches_element(step, racer->lane);
        if (is_racing && party != (unsigned)settings.replay_first && !first_has_gone && !replay.gave_up) {
            held |= 1U << racer->lane;
            continue;
        }
        TraceStep *traced = step_for(party, line, accesses);
        if (traced && accesses) {
            traced->action = step->in->op == OP_LOAD ? "read" : step->in->op == OP_STORE ? "write" : "atomic";
            replay.last_is_open = true;
        }
        if (is_racing)
            note_racing_access(step, racer);
    }
    return held;
}

bool replay_give_up(Launch *launch)
{
    bool woke = false;
    for (const Racer *racer = replay.racers; racer < replay.racers + 2; racer++)
        if (racer->running && racer->running->block->launch == launch)
            woke |= warp_wake(racer->running, GROUP_HELD);
    replay.gave_up |= woke;
    device.changes += woke;
    return woke;
}

void replay_block_ends(const Block *block)
{
    close_last_step();
    for (Racer *racer = replay.racers; racer < replay.racers + 2; racer++)
        if (racer->running && racer->running->block == block) {
            racer->running = NULL;
            replay.is_over |= replay.allocation && replay.allocation->kind == MEMORY_SHARED;
        }
}

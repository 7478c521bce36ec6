// Block barriers (PTX ISA, barrier{.cta}). A warp arrives when all its live lanes have, and counts as 32
// threads.
#include "sim/exec/registers.h"

static bool waits_at(const Group *group, unsigned number)
{
    return group->state == GROUP_AT_BARRIER && group->awaits == number;
}

static bool has_arrived_at(const Warp *warp, unsigned number)
{
    return warp->has_arrived && warp->groups[0].awaits == number;
}

// Gives a group that waits in another instruction or call path than `first`, where that is forbidden.
static const Group *find_stray(Warp *warp, const Step *first)
{
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        Step step = group_step(warp, group);
        if ((step.in != first->in || step.frame != first->frame) && (step.in->aligned || first->in->aligned))
            return group;
    }
    return NULL;
}

// A barrier with a thread count is made for warps in different roles, so only a warp's own lanes must agree.
static bool check_convergence(Block *block, unsigned number, const Step *first, bool is_counted)
{
    for (Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block; warp++) {
        if (!has_arrived_at(warp, number))
            continue;
        Step own = group_step(warp, &warp->groups[0]);
        const Group *stray = find_stray(warp, is_counted ? &own : first);
        if (stray) {
            Step other = group_step(warp, stray);
            report_divergent_barrier(block, is_counted ? &own : first, &other);
            return false;
        }
    }
    return true;
}

typedef struct {
    unsigned threads, agreeing;
    Value spoilt;
} Vote;

static void count_votes(Vote *vote, Warp *warp)
{
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        Step step = group_step(warp, group);
        EACH_LANE (lane, step.in->mode >= BARRIER_POPC ? group->lanes : 0) {
            Value predicate = register_read(warp, group->frame, step.in->sources[2], lane);
            vote->threads++;
            vote->agreeing += predicate.bits & 1;
            if (predicate.undefined)
                vote->spoilt = predicate;
        }
    }
}

static void let_through(Warp *warp, const Vote *vote)
{
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        const Instruction *in = group_step(warp, group).in;
        Value result = vote->spoilt;
        result.bits = in->mode == BARRIER_POPC  ? vote->agreeing
                      : in->mode == BARRIER_AND ? vote->agreeing == vote->threads
                                                : vote->agreeing != 0;
        EACH_LANE (lane, in->mode >= BARRIER_POPC ? group->lanes : 0)
            register_write(warp, group->frame, in->results[0], lane, result);
        *group = (Group){group->frame, group->pc + 1, group->lanes, GROUP_READY, 0};
    }
    warp->has_arrived = false;
}

static void order_whole_block(Block *block, const Step *first)
{
    LaneMask live[GPU_THREADS_PER_BLOCK / WARP_SIZE];
    unsigned exited = 0;
    for (uint32_t w = 0; w < block->launch->checked->warps_per_block; w++)
        if ((live[w] = block->warps[w].live) != block->checked.warps[w].present)
            exited += __builtin_popcount(block->checked.warps[w].present & ~live[w]);
    if (exited > block->exits_noted) {
        block->launch->tally.skipped_barriers += exited - block->exits_noted;
        block->exits_noted = exited;
        report_early_exit(block, first);
    }
    check_block_barrier(&block->checked, live, step_site(first));
}

static void order_some_warps(Block *block, unsigned number, const Step *first)
{
    Barrier *barrier = &block->barriers[number];
    Warp *end = block->warps + block->launch->checked->warps_per_block;
    for (Warp *warp = block->warps; warp < end; warp++)
        if (has_arrived_at(warp, number))
            check_arrive(warp->checked, warp->live, &barrier->published);
    for (Warp *warp = block->warps; warp < end; warp++)
        if (has_arrived_at(warp, number))
            check_depart(warp->checked, warp->live, barrier->published, step_site(first));
}

// A count that names the whole block excuses exited warps as no count does, unless a warp arrived and went
// on.
static bool awaits_all_live(const Block *block, const Barrier *barrier)
{
    return !barrier->expected ||
           (barrier->expected == block->launch->checked->warps_per_block && !barrier->published);
}

static void open_barrier(Block *block, unsigned number)
{
    Barrier *barrier = &block->barriers[number];
    Warp *end = block->warps + block->launch->checked->warps_per_block;
    Step first = {0};
    Vote vote = {0};
    unsigned waiting = 0;
    for (Warp *warp = block->warps; warp < end; warp++)
        if (has_arrived_at(warp, number)) {
            if (!waiting++)
                first = group_step(warp, &warp->groups[0]);
            count_votes(&vote, warp);
        }
    bool is_whole = awaits_all_live(block, barrier) && !barrier->published;
    if (waiting && check_convergence(block, number, &first, barrier->expected))
        block->findings_at_barrier = findings_count();
    if (waiting && is_whole)
        order_whole_block(block, &first);
    else if (waiting)
        order_some_warps(block, number, &first);
    for (Warp *warp = block->warps; warp < end; warp++)
        if (has_arrived_at(warp, number))
            let_through(warp, &vote);
    clock_drop(barrier->published);
    block->barriers_passed += barrier->expected != 1;
    *barrier = (Barrier){0};
}

static void open_if_complete(Block *block, unsigned number)
{
    const Barrier *barrier = &block->barriers[number];
    if (barrier->arrived &&
        barrier->arrived >= (awaits_all_live(block, barrier) ? block->live_warps : barrier->expected))
        open_barrier(block, number);
}

static void arrive_if_complete(Warp *warp)
{
    if (!warp->live || warp->has_arrived || !warp->group_count)
        return;
    unsigned number = warp->groups[0].awaits;
    LaneMask waiting = 0;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        waiting |= waits_at(group, number) ? group->lanes : 0;
    if (waiting != warp->live)
        return;

    Step step = group_step(warp, &warp->groups[0]);
    Barrier *barrier = &warp->block->barriers[number];
    bool is_counted = step.in->sources[1] != NO_OPERAND;
    barrier->expected =
        is_counted ? (uint32_t)step_source(&step, 1)[__builtin_ctz(step.lanes)] / WARP_SIZE : 0;
    barrier->arrived++;
    warp->has_arrived = true;
    if (step.in->mode == BARRIER_ARRIVE) {
        check_arrive(warp->checked, warp->live, &barrier->published);
        let_through(warp, &(Vote){0});
    }
    open_if_complete(warp->block, number);
}

void barriers_recheck(Warp *warp)
{
    arrive_if_complete(warp);
    for (unsigned number = 0; !warp->live && number < BARRIER_COUNT; number++)
        if (warp->block->barriers[number].arrived)
            open_if_complete(warp->block, number);
}

static bool has_valid_count(const Step *step)
{
    if (step->in->sources[1] == NO_OPERAND ||
        step_source(step, 1)[__builtin_ctz(step->lanes)] % WARP_SIZE == 0)
        return true;
    launch_crash(step, ERROR_TRAP, "waits here", "A barrier's thread count must be a multiple of 32.");
    return false;
}

void exec_barrier(const Step *step)
{
    if (!has_valid_count(step))
        return;
    const uint64_t *numbers = step_source(step, 0);
    uint32_t pc = step->in - step->frame->function->code;
    if (step->in->sources[0] < 0)
        warp_put(step->warp,
                 (Group){step->frame, pc, step->lanes, GROUP_AT_BARRIER, numbers[0] % BARRIER_COUNT});
    else
        EACH_LANE (lane, step->lanes)
            warp_put(step->warp,
                     (Group){step->frame, pc, 1U << lane, GROUP_AT_BARRIER, numbers[lane] % BARRIER_COUNT});
    arrive_if_complete(step->warp);
}

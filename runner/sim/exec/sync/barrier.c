// Block barriers (PTX ISA, barrier{.cta}). A warp arrives when all its live lanes have, and counts as 32
// threads.
#include "sim/exec/instructions.h"
#include "sim/exec/registers.h"
#include "sim/exec/scheduling.h"
#include "sim/exec/sync/loop_counts.h"
#include "sim/exec/sync/sync_faults.h"
#include "sim/schedule/coverage.h"

static bool waits_at(const LaneGroup *group, unsigned number)
{
    return group->state == GROUP_AT_BARRIER && group->awaits == number;
}

static bool has_arrived_at(const Warp *warp, unsigned number)
{
    return warp->has_arrived && warp->groups[0].awaits == number;
}

// Gives a group that waits in another instruction or call path than `first`, where that is forbidden.
static const LaneGroup *find_stray(Warp *warp, const Step *first)
{
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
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
        const LaneGroup *stray = find_stray(warp, is_counted ? &own : first);
        if (stray) {
            Step other = group_step(warp, stray);
            report_divergent_barrier(block, is_counted ? &own : first, &other);
            return false;
        }
    }
    return is_counted || !is_syncthreads(first->in) || loop_counts_agree(block, first);
}

typedef struct {
    unsigned threads, agreeing;
    Value tainted;
} Vote;

static void count_votes(Vote *vote, Warp *warp)
{
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        Step step = group_step(warp, group);
        EACH_LANE (lane, step.in->mode >= BARRIER_POPC ? group->lanes : 0) {
            Value predicate = register_read(warp, group->frame, step.in->sources[2], lane);
            vote->threads++;
            vote->agreeing += predicate.bits & 1;
            if (predicate.undefined)
                vote->tainted = predicate;
        }
    }
}

static void let_through(Warp *warp, const Vote *vote)
{
    for (LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        const Instruction *in = group_step(warp, group).in;
        Value result = vote->tainted;
        result.bits = in->mode == BARRIER_POPC  ? vote->agreeing
                      : in->mode == BARRIER_AND ? vote->agreeing == vote->threads
                                                : vote->agreeing != 0;
        EACH_LANE (lane, in->mode >= BARRIER_POPC ? group->lanes : 0)
            register_write(warp, group->frame, in->results[0], lane, result);
        *group = (LaneGroup){group->frame, group->pc + 1, group->lanes, GROUP_READY, 0};
    }
    warp->has_arrived = false;
}

// Gives how many threads the whole block's barrier goes without for the first time.
static unsigned note_exited_threads(Block *block, const Step *waiting)
{
    unsigned exited = 0, noted = block->exits_noted;
    for (const Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block;
         warp++)
        if (warp->live != warp->checked->present)
            exited += __builtin_popcount(warp->checked->present & ~warp->live);
    block->exits_noted = exited;
    if (exited > noted)
        report_early_exit(block, waiting);
    return exited - noted;
}

// A count that names the whole block excuses exited warps as no count does, unless a warp arrived and went
// on.
static bool awaits_all_live(const Block *block, const Barrier *barrier)
{
    return !barrier->expected ||
           (barrier->expected == block->launch->checked->warps_per_block && !barrier->passing);
}

static void open_barrier(Block *block, unsigned number)
{
    Barrier *barrier = &block->barriers[number];
    unsigned warps = block->launch->checked->warps_per_block;
    LaneMask waiting[MAX_WARPS_PER_BLOCK] = {0};
    Step first = {0};
    Vote vote = {0};
    for (Warp *warp = block->warps; warp < block->warps + warps; warp++)
        if (has_arrived_at(warp, number)) {
            waiting[warp->index] = warp->live;
            if (!first.warp)
                first = group_step(warp, &warp->groups[0]);
            count_votes(&vote, warp);
        }
    if (first.warp && check_convergence(block, number, &first, barrier->expected))
        block->findings_at_barrier = findings_count();
    bool is_whole_block = first.warp && awaits_all_live(block, barrier) && !barrier->passing;
    BarrierEvent event = {
        .checked = &block->checked,
        .counts = &block->counts,
        .site = first.warp ? step_site(&first) : NO_SITE,
        .waiting = waiting,
        .expected_warps = barrier->expected,
        .newly_exited = is_whole_block ? note_exited_threads(block, &first) : 0,
        .is_whole_block = is_whole_block,
        .arrivals = &barrier->arrivals,
    };
    EMIT(barrier, &event);
    for (unsigned w = 0; w < warps; w++)
        if (waiting[w])
            let_through(&block->warps[w], &vote);
    clock_drop(barrier->arrivals);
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
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        waiting |= waits_at(group, number) ? group->lanes : 0;
    if (waiting != warp->live)
        return;

    Step step = group_step(warp, &warp->groups[0]);
    Barrier *barrier = &warp->block->barriers[number];
    bool is_counted = step.in->sources[1] != NO_OPERAND;
    unsigned threads = is_counted ? (uint32_t)step_source(&step, 1)[__builtin_ctz(step.lanes)] : 0;
    if (barrier->passing >> warp->index & 1)
        report_second_arrival(&step, number);
    else if (barrier->expected && threads && barrier->expected * WARP_SIZE != threads)
        report_different_counts(&step, number, threads);
    barrier->expected = threads / WARP_SIZE;
    barrier->last_arrival = is_counted ? step_site(&step) : NO_SITE;
    barrier->arrived++;
    warp->has_arrived = true;
    if (step.in->mode == BARRIER_ARRIVE) {
        EventSource source = step_event_source(&step, warp->live);
        barrier->passing |= 1U << warp->index;
        warp->passed_at[number] = source.site;
        // Whether this warp can come back before the others arrive shows only if it runs first.
        warp->block->launch->order_matters = true;
        coverage_note(MATTERS_BARRIER_ARRIVAL);
        EMIT(barrier_arrive, &source, &barrier->arrivals);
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
    launch_crash(step, ERROR_TRAP, "waits here", "A barrier's thread count must be a multiple of 32.",
                 (Cause){.id = CAUSE_BARRIER_COUNT_NOT_WHOLE_WARPS});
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
                 (LaneGroup){step->frame, pc, step->lanes, GROUP_AT_BARRIER, numbers[0] % BARRIER_COUNT});
    else
        EACH_LANE (lane, step->lanes)
            warp_put(step->warp, (LaneGroup){step->frame, pc, 1U << lane, GROUP_AT_BARRIER,
                                             numbers[lane] % BARRIER_COUNT});
    arrive_if_complete(step->warp);
}

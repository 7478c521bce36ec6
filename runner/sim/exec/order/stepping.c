#include "sim/exec/order/stepping.h"

#include "sim/exec/instructions.h"
#include "sim/exec/order/director.h"
#include "sim/exec/order/history.h"
#include "sim/exec/order/thread_state.h"
#include "sim/exec/order/weak_memory.h"
#include "sim/exec/scheduling.h"

#include <stdlib.h>

enum {
    MOST_SETTLING_INSTRUCTIONS = 1 << 21,
    MOST_MOVES = 5000,
    // What these cost, in the time of warp instructions.
    MOVE_WORK = 40,
    WARP_WORK = 100,
};

static uint32_t warps_per_block(const Block *block)
{
    return block->launch->checked->warps_per_block;
}

static bool is_counted_barrier(const Instruction *in)
{
    return in->op == OP_BARRIER && in->sources[1] != NO_OPERAND;
}

// A block's fence is ordered with each fence of its block as they run, so a search must vary that order.
static bool is_ordered_fence(const Step *step)
{
    return step->in->op == OP_FENCE && step->in->mode == FENCE_SEQUENTIAL &&
           weak_memory_has_block_fences(step_launch(step));
}

static void note_meeting(const Step *step)
{
    EACH_LANE (lane, step->lanes) {
        step->warp->stepped->lanes[lane].spin.count = 0;
        step->warp->stepped->lanes[lane].has_moved = true;
    }
}

// Only the threads of a small block are worth comparing for symmetry.
static void note_footprint(const Step *step)
{
    bool is_small = warps_per_block(step->warp->block) == 1;
    EACH_LANE (lane, step->lanes) {
        SteppedLane *own = &step->warp->stepped->lanes[lane];
        own->has_moved |= !is_small;
        MemoryTarget target = own->has_moved ? (MemoryTarget){0} : step_target(step, lane);
        if (target.allocation)
            own->footprint =
                hash_mix(hash_mix(own->footprint, target.allocation->address + target.offset), step->in->op);
    }
}

static LaneMask lanes_with_a_move(const Step *step)
{
    const Instruction *in = step->in;
    if (in->op == OP_BARRIER || in->op == OP_WARP || in->op == OP_MATRIX)
        note_meeting(step);
    if (is_counted_barrier(in) || is_ordered_fence(step))
        return step->lanes;
    if (!instruction_accesses_memory(in) && in->op != OP_MBARRIER)
        return 0;
    if (in->op != OP_MBARRIER && !weak_memory_applies(step))
        return note_footprint(step), 0;
    LaneMask moving = 0;
    EACH_LANE (lane, step->lanes)
        moving |= (LaneMask)(step_target(step, lane).allocation != NULL) << lane;
    return moving;
}

LaneMask stepping_hold(const Step *step)
{
    SteppedWarp *warp = step->warp->stepped;
    LaneMask held = step_launch(step)->mode == MODE_DIRECTED ? director_hold(step) : lanes_with_a_move(step);
    LaneMask passing = held & warp->granted;
    warp->granted &= ~passing;
    return held & ~passing;
}

void stepping_begin(Launch *launch)
{
    launch_admit(launch, launch->block_count);
    for (size_t i = 0; i < launch->resident.count; i++) {
        Block *block = launch->resident.items[i];
        for (Warp *warp = block->warps; warp < block->warps + warps_per_block(block); warp++) {
            size_t lanes = launch->mode == MODE_DIRECTED ? 0 : __builtin_popcount(warp->live);
            warp->stepped = sim_zeroed(sizeof *warp->stepped + lanes * sizeof(SteppedLane));
            warp->stepped->logged = settings.logs_steps && launch->mode != MODE_DIRECTED ? UINT32_MAX : 0;
        }
    }
}

void stepping_end(Launch *launch)
{
    for (size_t i = 0; i < launch->resident.count; i++) {
        Block *block = launch->resident.items[i];
        for (Warp *warp = block->warps; warp < block->warps + warps_per_block(block); warp++) {
            warp_wake(warp, GROUP_HELD);
            free(warp->stepped);
            warp->stepped = NULL;
        }
    }
}

// In a directed launch, lanes that poll in vain stay away until the director wakes them.
static bool can_settle_further(Warp *warp)
{
    if (!warp->live || warp->has_arrived)
        return false;
    return warp_has(warp, GROUP_READY) ||
           (warp->block->launch->mode != MODE_DIRECTED && warp_wake(warp, GROUP_YIELDED)) ||
           warp_ops_force(warp);
}

static bool run_warps_once(Block *block)
{
    bool ran = false;
    for (Warp *warp = block->warps; warp < block->warps + warps_per_block(block); warp++)
        if (!block->launch->error && can_settle_further(warp)) {
            warp_run(warp);
            ran = true;
        }
    return ran;
}

// A block can wake the others of its cluster.
bool stepping_settle(Block *block)
{
    const Launch *launch = block->launch;
    uint64_t end = device.instructions + MOST_SETTLING_INSTRUCTIONS;
    for (bool ran = true; ran && !launch->error;) {
        ran = run_warps_once(block);
        for (size_t i = 0; launch->cluster_size > 1 && i < launch->resident.count; i++)
            if (launch->resident.items[i]->cluster == block->cluster)
                ran |= run_warps_once(launch->resident.items[i]);
        if (device.instructions > end)
            return false;
    }
    return true;
}

void stepping_release(Warp *warp, LaneMask lanes)
{
    warp->stepped->granted |= lanes;
    warp_wake_lanes(warp, lanes);
}

// Blocks of one thread are all alike; otherwise only the threads of one block are.
static uint64_t symmetry_of(const Step *step, const SteppedLane *own)
{
    if (own->has_moved || thread_may_use_its_index(step))
        return 0;
    const Block *block = step->warp->block;
    bool is_alone = warps_per_block(block) == 1 && step->warp->checked->present == 1;
    uint64_t company = is_alone ? block->launch->checked->first_actor : block->checked.first_actor;
    return hash_mix(hash_mix(own->state, own->footprint), company) | 1;
}

static MoveKind kind_of(const Instruction *in)
{
    return in->op == OP_LOAD     ? MOVE_LOAD
           : in->op == OP_STORE  ? MOVE_STORE
           : in->op == OP_ATOMIC ? MOVE_UPDATE
                                 : MOVE_ORDERED;
}

static uint64_t location_of(const Step *step, unsigned lane)
{
    const CheckedBlock *block = &step->warp->block->checked;
    if (step->in->op == OP_BARRIER || step->in->op == OP_FENCE)
        return hash_mix(hash_mix(step->in->op, block->first_actor),
                        step->in->op == OP_BARRIER ? step_source(step, 0)[lane] : 0);
    MemoryTarget target = step_target(step, lane);
    return target.allocation ? target_location(target, block) : 0;
}

static void describe(const Step *step, unsigned lane, uint64_t thread)
{
    SteppedLane *own = &step->warp->stepped->lanes[lane];
    const CheckedBlock *block = &step->warp->block->checked;
    own->state = thread_state(step, STATE_LIVE);
    own->move = (Move){.thread = thread,
                       .kind = kind_of(step->in),
                       .location = location_of(step, lane),
                       .site = step_site(step),
                       .block = block->first_actor,
                       .barrier_phase = block->floor,
                       .symmetry = symmetry_of(step, own)};
    for (unsigned i = 0; i < own->spin.count && !own->move.repeats; i++) {
        own->move.repeats = own->spin.reads[i].state == own->state;
        own->spin_start = i;
    }
    own->is_described = true;
}

// A spin is one wait: it has a move again when something that it read has changed.
static bool waits_in_a_spin(const SteppedLane *own)
{
    for (unsigned i = own->spin_start; own->move.repeats && i < own->spin.count; i++)
        if (own->spin.reads[i].target.allocation->freed ||
            target_bits(own->spin.reads[i].target) != own->spin.reads[i].bits)
            return false;
    return own->move.repeats;
}

static LIST(Move) moves;
static LIST(Step) movers;

// Each lane has a move of its own, except at a counted barrier.
static void collect_warp(Warp *warp, uint64_t first_thread)
{
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        Step step = group_step(warp, group);
        LaneMask leaders = group->state != GROUP_HELD  ? 0
                           : step.in->op == OP_BARRIER ? group->lanes & -group->lanes
                                                       : group->lanes;
        EACH_LANE (lane, leaders) {
            step.lanes = step.in->op == OP_BARRIER ? group->lanes : 1U << lane;
            SteppedLane *own = &warp->stepped->lanes[lane];
            if (!own->is_described)
                describe(&step, lane, first_thread + lane);
            if (waits_in_a_spin(own))
                continue;
            *LIST_ADD(moves) = own->move;
            *LIST_ADD(movers) = step;
        }
    }
}

// Gives how many warps are alive.
static size_t collect_moves(Launch *const *launches, size_t count)
{
    size_t live = 0;
    moves.count = movers.count = 0;
    for (size_t l = 0; l < count; l++)
        for (size_t b = 0; b < launches[l]->resident.count; b++) {
            Block *block = launches[l]->resident.items[b];
            live += block->live_warps;
            for (uint32_t w = 0; block->live_warps && w < warps_per_block(block); w++)
                collect_warp(&block->warps[w],
                             (uint64_t)l << 48 | (block->index * warps_per_block(block) + w) * WARP_SIZE);
        }
    return live;
}

static void note_read(SteppedLane *own, MemoryTarget target, uint64_t bits)
{
    SpinRecord *spin = &own->spin;
    if (own->move.repeats)
        spin->count = own->spin_start;
    if (spin->count == SPIN_STATES)
        memmove(spin->reads, spin->reads + 1, --spin->count * sizeof *spin->reads);
    spin->reads[spin->count].state = own->state;
    spin->reads[spin->count].target = target;
    spin->reads[spin->count++].bits = bits;
}

static bool make_move(const Step *step)
{
    unsigned lane = __builtin_ctz(step->lanes);
    SteppedLane *own = &step->warp->stepped->lanes[lane];
    bool accesses = instruction_accesses_memory(step->in);
    MemoryTarget target =
        accesses || step->in->op == OP_MBARRIER ? step_target(step, lane) : (MemoryTarget){0};
    uint64_t changes = device.changes, bits = target.allocation ? target_bits(target) : 0;
    EACH_LANE (each, step->lanes) {
        step->warp->stepped->lanes[each].is_described = false;
        step->warp->stepped->lanes[each].has_moved = true;
    }
    if (target.allocation)
        note_read(own, target, bits);
    stepping_release(step->warp, step->lanes);
    bool has_settled = stepping_settle(step->warp->block);
    if (changes != device.changes || step->in->op == OP_STORE)
        own->spin.count = 0;
    else if (accesses && target.allocation && own->spin.count)
        own->spin.reads[own->spin.count - 1].bits = weak_memory_last_access()->bits;
    return has_settled;
}

static SteppingOutcome make_moves(Launch *const *launches, size_t count, void (*note_move)(uint32_t, bool),
                                  SteppingResult *result)
{
    for (;;) {
        for (size_t i = 0; i < count; i++)
            if (launches[i]->is_abandoned || launches[i]->error)
                return launches[i]->is_abandoned ? STEPPED_IN_VAIN : STEPPED_TO_FAULT;
        size_t live = collect_moves(launches, count);
        result->work += MOVE_WORK + live + moves.count;
        if (!moves.count || result->moves == MOST_MOVES)
            return live ? STEPPED_TO_STOP : STEPPED_TO_END;
        uint32_t answer =
            schedule_choose(CHOICE_THREAD, (Candidates){.count = moves.count, .moves = moves.items});
        if (answer == ANSWER_ABANDON)
            return STEPPED_IN_VAIN;
        Step mover = movers.items[answer];
        weak_memory_set_move_count(++result->moves);
        if (!make_move(&mover))
            return STEPPED_TO_STOP;
        const WeakAccess *access = weak_memory_last_access();
        if (note_move && !step_launch(&mover)->is_abandoned)
            note_move(access->source, access->wrote);
    }
}

SteppingResult stepping_run(Launch *const *launches, size_t count,
                            void (*note_move)(uint32_t source, bool wrote))
{
    SteppingResult result = {0};
    uint64_t instructions = device.instructions;
    bool has_settled = true;
    weak_memory_start(true);
    for (size_t l = 0; l < count; l++) {
        launches[l]->mode = MODE_THREADS;
        stepping_begin(launches[l]);
        result.work += launches[l]->checked->actor_count * WARP_WORK;
        for (size_t b = 0; b < launches[l]->resident.count && has_settled; b++)
            has_settled = stepping_settle(launches[l]->resident.items[b]);
    }
    result.outcome = has_settled ? make_moves(launches, count, note_move, &result) : STEPPED_TO_STOP;
    result.work += device.instructions - instructions;
    for (size_t l = 0; l < count; l++)
        stepping_end(launches[l]);
    if (note_move)
        histories_undo_releases();
    weak_memory_stop();
    return result;
}

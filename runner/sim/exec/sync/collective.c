// __syncwarp, shuffles, votes, matches and reductions. Lanes meet by operation and mask, wherever in the code
// each stands (PTX ISA, shfl.sync), and exited lanes are not awaited.
#include "sim/exec/instructions.h"
#include "sim/exec/matrix/matrix.h"
#include "sim/exec/registers.h"
#include "sim/exec/scheduling.h"
#include "sim/exec/sync/sync_faults.h"

// The lanes that have met, and each one's own instruction.
typedef struct {
    Warp *warp;
    LaneMask lanes, mask;
    Step steps[WARP_SIZE];
    Value inputs[WARP_SIZE];
} Collective;

typedef struct {
    Value value, predicate;
} LaneResult;

static Value source_of(const Collective *collective, unsigned lane, unsigned index)
{
    const Step *step = &collective->steps[lane];
    return register_read(collective->warp, step->frame, step->in->sources[index], lane);
}

static Value from_absent_lane(const Collective *collective, unsigned own, unsigned source)
{
    Step step = collective->steps[own];
    step.lanes = collective->lanes;
    note_absent_source(&step, collective->mask, source);
    return (Value){0, UINT32_MAX, step_site(&step)};
}

static LaneResult shuffle(const Collective *collective, unsigned own, WarpMode mode)
{
    Value choice = source_of(collective, own, 2);
    uint64_t clamp = source_of(collective, own, 3).bits;
    int lane = (int)own, b = (int)(choice.bits & 31), segment = (int)(clamp >> 8 & 31);
    if (UNLIKELY(__builtin_popcount(WARP_SIZE - segment) != 1))
        report_odd_width(&collective->steps[own], WARP_SIZE - segment);
    int last = (lane & segment) | ((int)(clamp & 31) & ~segment);
    int from = mode == WARP_SHUFFLE_UP          ? lane - b
               : mode == WARP_SHUFFLE_DOWN      ? lane + b
               : mode == WARP_SHUFFLE_BUTTERFLY ? lane ^ b
                                                : (lane & segment) | (b & ~segment);
    bool in_range = mode == WARP_SHUFFLE_UP ? from >= last : from <= last;
    if (!in_range)
        from = lane;
    LaneResult result = {.predicate = {in_range, 0, NO_SITE}};
    if (choice.undefined & 31)
        result.value = (Value){0, UINT32_MAX, choice.origin};
    else if (collective->lanes >> from & 1)
        result.value = collective->inputs[from];
    else
        result.value = from_absent_lane(collective, own, from);
    return result;
}

// A result that depends on all the inputs is undefined if one of them is.
static Value tainted_by_inputs(const Collective *collective, uint64_t bits, uint64_t undefined)
{
    EACH_LANE (lane, collective->lanes)
        if (collective->inputs[lane].undefined)
            return (Value){bits, undefined, collective->inputs[lane].origin};
    return (Value){bits, 0, NO_SITE};
}

static LaneResult vote(const Collective *collective, WarpMode mode)
{
    LaneMask yes = 0, unsure = 0;
    EACH_LANE (lane, collective->lanes) {
        yes |= (LaneMask)(collective->inputs[lane].bits & 1) << lane;
        unsure |= (LaneMask)(collective->inputs[lane].undefined & 1) << lane;
    }
    bool all = yes == collective->lanes, surely_some = yes & ~unsure,
         surely_not_all = collective->lanes & ~yes & ~unsure;
    Value value = mode == WARP_BALLOT     ? tainted_by_inputs(collective, yes, unsure)
                  : mode == WARP_VOTE_ALL ? tainted_by_inputs(collective, all, !surely_not_all)
                  : mode == WARP_VOTE_ANY ? tainted_by_inputs(collective, yes != 0, !surely_some)
                                          : tainted_by_inputs(collective, all || !yes, 1);
    return (LaneResult){value, value};
}

static LaneResult match(const Collective *collective, unsigned own, WarpMode mode)
{
    LaneMask same = 0;
    EACH_LANE (lane, collective->lanes)
        same |= (LaneMask)(collective->inputs[lane].bits == collective->inputs[own].bits) << lane;
    bool all = same == collective->lanes;
    return (LaneResult){tainted_by_inputs(collective, mode == WARP_MATCH_ANY || all ? same : 0, UINT32_MAX),
                        tainted_by_inputs(collective, all, 1)};
}

static uint32_t combine(WarpMode mode, bool is_signed, uint32_t a, uint32_t b)
{
    bool less = is_signed ? (int32_t)a < (int32_t)b : a < b;
    switch (mode) {
    case WARP_REDUCE_ADD:
        return a + b;
    case WARP_REDUCE_MIN:
        return less ? a : b;
    case WARP_REDUCE_MAX:
        return less ? b : a;
    case WARP_REDUCE_AND:
        return a & b;
    case WARP_REDUCE_OR:
        return a | b;
    default:
        return a ^ b;
    }
}

static LaneResult reduce(const Collective *collective, const Instruction *in)
{
    uint32_t total = collective->inputs[__builtin_ctz(collective->lanes)].bits;
    EACH_LANE (lane, collective->lanes & (collective->lanes - 1))
        total = combine(in->mode, in->is_signed, total, collective->inputs[lane].bits);
    return (LaneResult){.value = tainted_by_inputs(collective, total, UINT32_MAX)};
}

static void elect(const Collective *collective)
{
    unsigned leader = __builtin_ctz(collective->lanes);
    EACH_LANE (lane, collective->lanes) {
        const Step *step = &collective->steps[lane];
        register_write(collective->warp, step->frame, step->in->results[0], lane, (Value){.bits = leader});
        register_write(collective->warp, step->frame, step->in->results[1], lane,
                       (Value){.bits = lane == leader});
    }
}

static void exchange(Collective *collective)
{
    const Instruction *in = collective->steps[__builtin_ctz(collective->lanes)].in;
    WarpMode mode = in->mode;
    EACH_LANE (lane, collective->lanes)
        collective->inputs[lane] = source_of(collective, lane, 1);
    bool is_shuffle = mode <= WARP_SHUFFLE_INDEX, is_match = mode == WARP_MATCH_ANY || mode == WARP_MATCH_ALL;
    LaneResult result = is_shuffle || is_match ? (LaneResult){0}
                        : mode <= WARP_BALLOT  ? vote(collective, mode)
                                               : reduce(collective, in);
    EACH_LANE (lane, collective->lanes) {
        if (is_shuffle || is_match)
            result = is_shuffle ? shuffle(collective, lane, mode) : match(collective, lane, mode);
        const Step *step = &collective->steps[lane];
        register_write(collective->warp, step->frame, step->in->results[0], lane, result.value);
        register_write(collective->warp, step->frame, step->in->results[1], lane, result.predicate);
    }
}

static bool is_same_operation(Warp *warp, const LaneGroup *a, const LaneGroup *b)
{
    if (b->state != GROUP_AT_WARP_OP)
        return false;
    const Instruction *one = group_step(warp, a).in, *other = group_step(warp, b).in;
    if (one->op == OP_MATRIX || other->op == OP_MATRIX)
        return one == other && a->frame == b->frame;
    return a->awaits == b->awaits && one->mode == other->mode;
}

static LaneMask lanes_arrived(Warp *warp, const LaneGroup *leader)
{
    LaneMask lanes = 0;
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        lanes |= is_same_operation(warp, leader, group) ? group->lanes : 0;
    return lanes;
}

static void complete_collective(Warp *warp, LaneGroup leader)
{
    Collective collective;
    collective.warp = warp;
    collective.lanes = 0;
    collective.mask = leader.awaits;
    Step first = group_step(warp, &leader);
    if (first.in->op == OP_MATRIX) {
        matrix_complete(warp, leader);
        return;
    }
    for (LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (!is_same_operation(warp, &leader, group))
            continue;
        collective.lanes |= group->lanes;
        EACH_LANE (lane, first.in->mode == WARP_SYNC ? 0 : group->lanes)
            collective.steps[lane] = group_step(warp, group);
        *group = (LaneGroup){group->frame, group->pc + 1, group->lanes, GROUP_READY, 0};
    }
    EventSource source = step_event_source(&first, collective.lanes);
    if (first.in->mode == WARP_SYNC) {
        EMIT(warp_sync, &source);
    } else if (collective.lanes && first.in->mode == WARP_ELECT) {
        elect(&collective);
    } else if (collective.lanes) {
        EMIT(warp_exchange, &source);
        exchange(&collective);
    }
}

bool warp_ops_complete(Warp *warp)
{
    bool any = false;
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == GROUP_AT_WARP_OP && !(group->awaits & warp->live & ~lanes_arrived(warp, group))) {
            complete_collective(warp, *group);
            any = true;
        }
    return any;
}

// When no lane of the warp can run, the missing ones wait for these in turn and will never come.
bool warp_ops_force(Warp *warp)
{
    const LaneGroup *waiting = NULL;
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->state != GROUP_AT_WARP_OP && group->state != GROUP_AT_BARRIER)
            return false;
        if (group->state == GROUP_AT_WARP_OP && !waiting)
            waiting = group;
    }
    if (!waiting)
        return false;
    LaneMask missing = waiting->awaits & warp->live & ~lanes_arrived(warp, waiting);
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->lanes & missing && group_step(warp, waiting).in->op != OP_MATRIX) {
            Step here = group_step(warp, waiting), elsewhere = group_step(warp, group);
            elsewhere.lanes &= missing;
            report_missing_lanes(&here, waiting->awaits, &elsewhere);
            break;
        }
    complete_collective(warp, *waiting);
    return true;
}

void exec_warp_op(const Step *step)
{
    require_defined(step, step->in->sources[0], "it is used as a member mask");
    const uint64_t *masks = step_source(step, 0);
    uint32_t pc = step->in - step->frame->function->code;
    for (LaneMask left = step->lanes; left;) {
        LaneMask mask = masks[__builtin_ctz(left)];
        Step part = {step->warp, step->frame, step->in, 0};
        EACH_LANE (lane, left)
            part.lanes |= (LaneMask)((LaneMask)masks[lane] == mask) << lane;
        left &= ~part.lanes;
        if (part.lanes & ~mask)
            report_outside_own_mask(&part, mask);
        warp_put(step->warp, (LaneGroup){step->frame, pc, part.lanes, GROUP_AT_WARP_OP, mask});
    }
    warp_ops_complete(step->warp);
}

// __syncwarp, shuffles, votes, matches and reductions. Lanes meet by operation and mask, wherever in the code
// each stands (PTX ISA, shfl.sync), and exited lanes are not awaited.
#include "sim/exec/registers.h"

// The lanes that have met, and each one's own instruction.
typedef struct {
    Warp *warp;
    LaneMask lanes, mask;
    Step steps[WARP_SIZE];
    Value inputs[WARP_SIZE];
} Meeting;

typedef struct {
    Value value, predicate;
} Answer;

static Value source_of(const Meeting *meeting, unsigned lane, unsigned index)
{
    const Step *step = &meeting->steps[lane];
    return register_read(meeting->warp, step->frame, step->in->sources[index], lane);
}

static Value from_absent_lane(const Meeting *meeting, unsigned own, unsigned source)
{
    Step step = meeting->steps[own];
    step.lanes = meeting->lanes;
    note_absent_source(&step, meeting->mask, source);
    return (Value){0, UINT32_MAX, step_site(&step)};
}

static Answer shuffle(const Meeting *meeting, unsigned own, WarpMode mode)
{
    Value choice = source_of(meeting, own, 2);
    uint64_t clamp = source_of(meeting, own, 3).bits;
    int lane = (int)own, b = (int)(choice.bits & 31), segment = (int)(clamp >> 8 & 31);
    if (UNLIKELY(__builtin_popcount(WARP_SIZE - segment) != 1))
        report_odd_width(&meeting->steps[own], WARP_SIZE - segment);
    int last = (lane & segment) | ((int)(clamp & 31) & ~segment);
    int from = mode == WARP_SHUFFLE_UP          ? lane - b
               : mode == WARP_SHUFFLE_DOWN      ? lane + b
               : mode == WARP_SHUFFLE_BUTTERFLY ? lane ^ b
                                                : (lane & segment) | (b & ~segment);
    bool in_range = mode == WARP_SHUFFLE_UP ? from >= last : from <= last;
    if (!in_range)
        from = lane;
    Answer answer = {.predicate = {in_range, 0, NO_SITE}};
    if (choice.undefined & 31)
        answer.value = (Value){0, UINT32_MAX, choice.origin};
    else if (meeting->lanes >> from & 1)
        answer.value = meeting->inputs[from];
    else
        answer.value = from_absent_lane(meeting, own, from);
    return answer;
}

// A result that depends on all the inputs is undefined if one of them is.
static Value spoilt_by_inputs(const Meeting *meeting, uint64_t bits, uint64_t undefined)
{
    EACH_LANE (lane, meeting->lanes)
        if (meeting->inputs[lane].undefined)
            return (Value){bits, undefined, meeting->inputs[lane].origin};
    return (Value){bits, 0, NO_SITE};
}

static Answer vote(const Meeting *meeting, WarpMode mode)
{
    LaneMask yes = 0, unsure = 0;
    EACH_LANE (lane, meeting->lanes) {
        yes |= (LaneMask)(meeting->inputs[lane].bits & 1) << lane;
        unsure |= (LaneMask)(meeting->inputs[lane].undefined & 1) << lane;
    }
    bool all = yes == meeting->lanes, surely_some = yes & ~unsure,
         surely_not_all = meeting->lanes & ~yes & ~unsure;
    Value value = mode == WARP_BALLOT     ? spoilt_by_inputs(meeting, yes, unsure)
                  : mode == WARP_VOTE_ALL ? spoilt_by_inputs(meeting, all, !surely_not_all)
                  : mode == WARP_VOTE_ANY ? spoilt_by_inputs(meeting, yes != 0, !surely_some)
                                          : spoilt_by_inputs(meeting, all || !yes, 1);
    return (Answer){value, value};
}

static Answer match(const Meeting *meeting, unsigned own, WarpMode mode)
{
    LaneMask same = 0;
    EACH_LANE (lane, meeting->lanes)
        same |= (LaneMask)(meeting->inputs[lane].bits == meeting->inputs[own].bits) << lane;
    bool all = same == meeting->lanes;
    return (Answer){spoilt_by_inputs(meeting, mode == WARP_MATCH_ANY || all ? same : 0, UINT32_MAX),
                    spoilt_by_inputs(meeting, all, 1)};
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

static Answer reduce(const Meeting *meeting, const Instruction *in)
{
    uint32_t total = meeting->inputs[__builtin_ctz(meeting->lanes)].bits;
    EACH_LANE (lane, meeting->lanes & (meeting->lanes - 1))
        total = combine(in->mode, in->is_signed, total, meeting->inputs[lane].bits);
    return (Answer){.value = spoilt_by_inputs(meeting, total, UINT32_MAX)};
}

static void exchange(Meeting *meeting)
{
    const Instruction *in = meeting->steps[__builtin_ctz(meeting->lanes)].in;
    WarpMode mode = in->mode;
    EACH_LANE (lane, meeting->lanes)
        meeting->inputs[lane] = source_of(meeting, lane, 1);
    bool is_shuffle = mode <= WARP_SHUFFLE_INDEX, is_match = mode == WARP_MATCH_ANY || mode == WARP_MATCH_ALL;
    Answer answer = is_shuffle || is_match ? (Answer){0}
                    : mode <= WARP_BALLOT  ? vote(meeting, mode)
                                           : reduce(meeting, in);
    EACH_LANE (lane, meeting->lanes) {
        if (is_shuffle || is_match)
            answer = is_shuffle ? shuffle(meeting, lane, mode) : match(meeting, lane, mode);
        const Step *step = &meeting->steps[lane];
        register_write(meeting->warp, step->frame, step->in->results[0], lane, answer.value);
        register_write(meeting->warp, step->frame, step->in->results[1], lane, answer.predicate);
    }
}

static bool can_meet(Warp *warp, const Group *a, const Group *b)
{
    return b->state == GROUP_AT_WARP_OP && a->awaits == b->awaits &&
           group_step(warp, a).in->mode == group_step(warp, b).in->mode;
}

static LaneMask lanes_meeting(Warp *warp, const Group *host)
{
    LaneMask lanes = 0;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        lanes |= can_meet(warp, host, group) ? group->lanes : 0;
    return lanes;
}

static void hold_meeting(Warp *warp, Group host)
{
    Meeting meeting;
    meeting.warp = warp;
    meeting.lanes = 0;
    meeting.mask = host.awaits;
    Step first = group_step(warp, &host);
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (!can_meet(warp, &host, group))
            continue;
        meeting.lanes |= group->lanes;
        EACH_LANE (lane, first.in->mode == WARP_SYNC ? 0 : group->lanes)
            meeting.steps[lane] = group_step(warp, group);
        *group = (Group){group->frame, group->pc + 1, group->lanes, GROUP_READY, 0};
    }
    Tally *tally = &warp->block->launch->tally;
    *(first.in->mode == WARP_SYNC ? &tally->warp_syncs : &tally->warp_exchanges) +=
        __builtin_popcount(meeting.lanes);
    if (first.in->mode == WARP_SYNC)
        check_warp_barrier(warp->checked, meeting.lanes, step_site(&first));
    else if (meeting.lanes)
        exchange(&meeting);
}

bool warp_ops_complete(Warp *warp)
{
    bool any = false;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == GROUP_AT_WARP_OP && !(group->awaits & warp->live & ~lanes_meeting(warp, group))) {
            hold_meeting(warp, *group);
            any = true;
        }
    return any;
}

// When no lane of the warp can run, the missing ones wait for these in turn and will never come.
bool warp_ops_force(Warp *warp)
{
    const Group *waiting = NULL;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->state != GROUP_AT_WARP_OP && group->state != GROUP_AT_BARRIER)
            return false;
        if (group->state == GROUP_AT_WARP_OP && !waiting)
            waiting = group;
    }
    if (!waiting)
        return false;
    LaneMask missing = waiting->awaits & warp->live & ~lanes_meeting(warp, waiting);
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->lanes & missing) {
            Step here = group_step(warp, waiting), elsewhere = group_step(warp, group);
            elsewhere.lanes &= missing;
            report_missing_lanes(&here, waiting->awaits, &elsewhere);
            break;
        }
    hold_meeting(warp, *waiting);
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
        warp_put(step->warp, (Group){step->frame, pc, part.lanes, GROUP_AT_WARP_OP, mask});
    }
    warp_ops_complete(step->warp);
}

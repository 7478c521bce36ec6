#include "sim/check/explain/code_order.h"

enum { BARRIERS_TRIED = 64 };

static size_t depth_of(SiteId site)
{
    size_t depth = 0;
    for (; site; site = site_caller(site))
        depth++;
    return depth;
}

// Replaces both by the instructions or calls that lead to them from the innermost call that they share.
static void lift_to_common_call(SiteId *a, SiteId *b)
{
    for (size_t depth = depth_of(*a), other = depth_of(*b); depth != other;) {
        if (depth > other)
            *a = site_caller(*a), depth--;
        else
            *b = site_caller(*b), other--;
    }
    while (site_caller(*a) != site_caller(*b)) {
        *a = site_caller(*a);
        *b = site_caller(*b);
    }
}

static int code_order(SiteId a, SiteId b)
{
    lift_to_common_call(&a, &b);
    uintptr_t first = (uintptr_t)site_instruction(a), second = (uintptr_t)site_instruction(b);
    return (first > second) - (first < second);
}

int code_order_after(SiteId barrier, SiteId a, SiteId b)
{
    bool a_wraps = barrier && code_order(a, barrier) < 0, b_wraps = barrier && code_order(b, barrier) < 0;
    return a_wraps == b_wraps ? code_order(a, b) : a_wraps - b_wraps;
}

// From the target of a backward branch to the last such branch, in one call of a function.
typedef struct {
    SiteId call;
    const Instruction *first, *last; // NULL if there is no loop
} Loop;

// The innermost loop of the call that holds the instructions from `first` to `last`, and is more than them if
// `strictly`.
static Loop loop_in_call(const PtxFunction *kernel, Loop inner, bool strictly)
{
    const Instruction *call = site_instruction(inner.call);
    const PtxFunction *function = !inner.call ? kernel : call->op == OP_CALL ? call->call->callee : NULL;
    Loop loop = {inner.call, NULL, NULL};
    for (uint32_t i = 0; function && i < function->code_length; i++) {
        const Instruction *in = &function->code[i];
        if (in->op != OP_BRANCH || in < inner.last)
            continue;
        const Instruction *start = &function->code[in->target];
        if ((start < inner.first || (start == inner.first && !strictly)) &&
            (!loop.first || start >= loop.first))
            loop = (Loop){inner.call, start, in};
    }
    return loop;
}

static Loop loop_outside(const PtxFunction *kernel, Loop inner, bool strictly)
{
    Loop loop = loop_in_call(kernel, inner, strictly);
    for (SiteId call = inner.call; !loop.first && call; call = site_caller(call))
        loop = loop_in_call(kernel, (Loop){site_caller(call), site_instruction(call), site_instruction(call)},
                            false);
    return loop;
}

static Loop loop_around(const PtxFunction *kernel, SiteId a, SiteId b)
{
    lift_to_common_call(&a, &b);
    bool in_order = code_order(a, b) <= 0;
    Loop both = {site_caller(a), site_instruction(in_order ? a : b), site_instruction(in_order ? b : a)};
    return loop_outside(kernel, both, false);
}

static bool loop_holds(const Loop *loop, SiteId site)
{
    while (site && site_caller(site) != loop->call)
        site = site_caller(site);
    return site && site_instruction(site) >= loop->first && site_instruction(site) <= loop->last;
}

static bool is_barrier_of(const SyncEvent *event, const ThreadAccess *side)
{
    return event->kind == SYNC_BLOCK_BARRIER ? event->actor == side->block
                                             : event->kind == SYNC_WARP_BARRIER && is_by_thread(event, side);
}

// A barrier that stands in the loop's own body, not in a loop within it.
static SiteId barrier_of_each_round(const Loop *loop, const ThreadAccess *side)
{
    unsigned tried = 0;
    for (const SyncEvent *event = log_begin(side->launch); event < log_end(side->launch); event++) {
        if (!is_barrier_of(event, side) || !loop_holds(loop, event->site))
            continue;
        Loop own = loop_around(side->launch->kernel, event->site, event->site);
        if (own.call == loop->call && own.first == loop->first)
            return event->site;
        if (++tried == BARRIERS_TRIED)
            break;
    }
    return NO_SITE;
}

// The count starts again at a barrier outside the loop. If an outer loop has none, the starts cannot be seen.
static int round_of(const Loop *loop, const ThreadAccess *side)
{
    SiteId counted = barrier_of_each_round(loop, side);
    Loop outer = loop_outside(side->launch->kernel, *loop, true);
    bool sees_starts = !outer.first;
    int passes = 0;
    for (const SyncEvent *event = log_begin(side->launch); event < log_end(side->launch); event++) {
        if (!counted || !is_barrier_of(event, side))
            continue;
        bool is_inside = loop_holds(loop, event->site);
        sees_starts = sees_starts || (!is_inside && loop_holds(&outer, event->site));
        if (event->time <= side->time)
            passes = is_inside ? passes + (event->site == counted) : 0;
    }
    return counted && sees_starts ? passes + (code_order(side->site, counted) < 0) : 0;
}

bool share_loop_without_barrier(const ThreadAccess sides[2])
{
    Loop loop = loop_around(sides[0].launch->kernel, sides[0].site, sides[1].site);
    const SyncLog *log = &sides[0].launch->log;
    return loop.first && !log->is_full && !log->has_other_barriers &&
           !barrier_of_each_round(&loop, &sides[1]);
}

void loop_rounds(const ThreadAccess sides[2], int rounds[2])
{
    const CheckedLaunch *launch = sides[0].launch;
    Loop loop = loop_around(launch->kernel, sides[0].site, sides[1].site);
    for (int i = 0; i < 2; i++)
        rounds[i] = loop.first && !launch->log.is_full ? round_of(&loop, &sides[i]) : 0;
    if (!rounds[0] || !rounds[1])
        rounds[0] = rounds[1] = 0;
}

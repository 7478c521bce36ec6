// Which lanes of a warp run next. The group that is furthest behind goes first, so lanes that parted at a
// branch meet again where its arms do, with no reconvergence stack.
#include "sim/exec/scheduling.h"

static uint64_t place_in_caller(const CallFrame *frame)
{
    return (uint64_t)(frame->call - frame->caller->function->code) * 2 + 1;
}

bool group_is_behind(const LaneGroup *a, const LaneGroup *b)
{
    const CallFrame *frame_a = a->frame, *frame_b = b->frame;
    uint64_t place_a = (uint64_t)a->pc * 2, place_b = (uint64_t)b->pc * 2;
    while (frame_a != frame_b)
        if (frame_a->depth >= frame_b->depth)
            place_a = place_in_caller(frame_a), frame_a = frame_a->caller;
        else
            place_b = place_in_caller(frame_b), frame_b = frame_b->caller;
    return place_a < place_b;
}

void warp_put(Warp *warp, LaneGroup group)
{
    if (!group.lanes)
        return;
    for (LaneGroup *other = warp->groups; other < warp->groups + warp->group_count; other++)
        if (other->pc == group.pc && other->frame == group.frame && other->state == group.state &&
            other->awaits == group.awaits) {
            other->lanes |= group.lanes;
            return;
        }
    warp->groups[warp->group_count++] = group;
}

bool warp_take_next(Warp *warp, LaneGroup *group, uint32_t *meeting_pc)
{
    const LaneGroup *next = NULL;
    for (const LaneGroup *other = warp->groups; other < warp->groups + warp->group_count; other++)
        if (other->state == GROUP_READY && (!next || group_is_behind(other, next)))
            next = other;
    if (!next)
        return false;
    *group = *next;
    *meeting_pc = group->frame->function->code_length;
    unsigned kept = 0;
    for (const LaneGroup *other = warp->groups; other < warp->groups + warp->group_count; other++) {
        bool is_near = other->state == GROUP_READY && other->frame == group->frame;
        if (is_near && other->pc == group->pc) {
            group->lanes |= other->lanes;
            continue;
        }
        if (is_near && other->pc < *meeting_pc)
            *meeting_pc = other->pc;
        warp->groups[kept++] = *other;
    }
    warp->group_count = kept;
    return true;
}

bool warp_wake(Warp *warp, GroupState state)
{
    bool any = false;
    for (LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == state) {
            group->state = GROUP_READY;
            any = true;
        }
    return any;
}

void warp_wake_lanes(Warp *warp, LaneMask lanes)
{
    for (unsigned i = warp->group_count; i--;) {
        LaneGroup *group = &warp->groups[i], woken = *group;
        if (group->state != GROUP_HELD || !(woken.lanes &= lanes))
            continue;
        if (!(group->lanes &= ~lanes))
            *group = warp->groups[--warp->group_count];
        woken.state = GROUP_READY;
        warp_put(warp, woken);
    }
}

bool warp_has(const Warp *warp, GroupState state)
{
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == state)
            return true;
    return false;
}

ThreadName thread_name(const Warp *warp, LaneMask lanes)
{
    ThreadName name;
    check_spell_thread(warp->block->launch->checked, warp->checked->actor, __builtin_ctz(lanes), name.text,
                       sizeof name.text);
    return name;
}

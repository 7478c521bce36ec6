#include "sim/exec/order/base_order.h"

#include "sim/exec/order/stepping.h"
#include "sim/exec/scheduling.h"

static LIST(Mover) movers;

static void collect_warp(Cast *cast, Warp *warp)
{
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        LaneMask held = group->state == GROUP_HELD ? group->lanes : 0, players = held & warp->stepped->logged;
        if (held & ~players)
            *LIST_ADD(movers) =
                (Mover){warp, {group->frame, group->pc, held & ~players, GROUP_HELD, 0}, NULL};
        EACH_LANE (lane, players) {
            ThreadPlayer *player = cast_player_at(cast, warp, lane);
            const LaneGroup *place = player->pace.lanes ? &player->pace : group;
            if (!cast_must_let_other_go_first(cast, player) && !player_has_polled_in_vain(player, 1))
                *LIST_ADD(movers) =
                    (Mover){warp, {place->frame, place->pc, 1U << lane, GROUP_HELD, 0}, player};
        }
    }
}

static uint64_t first_thread(const Mover *mover)
{
    LaneMask lanes = mover->group.lanes;
    bool is_reversed = settings.direction.base == BASE_SERIAL_REVERSED;
    uint64_t thread =
        step_log_thread(mover->warp, is_reversed ? 31 - __builtin_clz(lanes) : __builtin_ctz(lanes));
    return is_reversed ? ~thread : thread;
}

static bool goes_before(const Mover *a, const Mover *b)
{
    return settings.direction.base == BASE_LOCKSTEP ? group_is_behind(&a->group, &b->group)
                                                    : first_thread(a) < first_thread(b);
}

static Movers keep_the_first(void)
{
    if (!movers.count)
        return (Movers){0};
    Mover first = movers.items[0];
    for (size_t i = 1; i < movers.count; i++)
        if (goes_before(&movers.items[i], &first))
            first = movers.items[i];
    size_t kept = 0;
    for (size_t i = 0; i < movers.count; i++)
        if (!goes_before(&first, &movers.items[i]))
            movers.items[kept++] = movers.items[i];
    return (Movers){movers.items, kept};
}

Movers base_order_movers(const Launch *launch, Cast *cast)
{
    movers.count = 0;
    for (size_t b = 0; b < launch->resident.count; b++)
        for (uint32_t w = 0; launch->resident.items[b]->live_warps && w < launch->checked->warps_per_block;
             w++)
            collect_warp(cast, &launch->resident.items[b]->warps[w]);
    return keep_the_first();
}

Movers base_order_movers_among(Warp *warps, size_t count, Cast *cast)
{
    movers.count = 0;
    for (size_t w = 0; w < count; w++)
        collect_warp(cast, &warps[w]);
    return keep_the_first();
}

bool base_order_move(const Mover *mover)
{
    LaneMask lanes = mover->group.lanes;
    if (settings.direction.base == BASE_LOCKSTEP)
        return stepping_release(mover->warp, lanes), stepping_settle(mover->warp->block);
    uint64_t thread = first_thread(mover);
    lanes = 1U << (settings.direction.base == BASE_SERIAL ? thread : ~thread) % WARP_SIZE;
    mover->warp->stepped->unchecked |= lanes;
    warp_wake_lanes(mover->warp, lanes);
    return stepping_settle(mover->warp->block);
}

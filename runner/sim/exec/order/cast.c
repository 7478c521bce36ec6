#include "sim/exec/order/cast.h"

#include "sim/exec/order/stepping.h"
#include "sim/exec/scheduling.h"

#include <stdlib.h>

enum { VAIN_POLLS_OF_A_SPIN = 3 };

// key = schedule launch address size, then for each party: warp lane time line writes
void cast_load_race(Cast *cast, const char *key)
{
    uint64_t numbers[14];
    char *at = (char *)key;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = strtoull(at, &at, 10);
    *cast = (Cast){.count = 2, .launch = numbers[1], .address = numbers[2], .size = numbers[3]};
    for (size_t i = 0; i < cast->count; i++) {
        const uint64_t *own = numbers + 4 + 5 * i;
        cast->players[i] = (ThreadPlayer){.thread = own[0] * WARP_SIZE + own[1] % WARP_SIZE,
                                          .time = own[2],
                                          .line = own[3],
                                          .writes = own[4]};
    }
}

void cast_choose_players(Cast *cast, const Launch *launch)
{
    enum { FEW = 3 };
    uint64_t in_block = launch_thread_count(launch) / launch->block_count,
             warps = launch->checked->warps_per_block;
    bool takes_all = launch_thread_count(launch) <= MOST_PLAYERS;
    for (uint64_t i = 0; i < (takes_all ? launch_thread_count(launch) : FEW); i++) {
        uint64_t block = takes_all ? i / in_block : launch->block_count > 1 ? i : 0;
        uint64_t thread = takes_all                 ? i % in_block
                          : launch->block_count > 1 ? 0
                          : warps > 1               ? i * WARP_SIZE
                                                    : i;
        if (block < launch->block_count && thread < in_block)
            cast->players[cast->count++].thread = block * warps * WARP_SIZE + thread;
    }
}

static Block *resident_block(const Launch *launch, uint64_t index)
{
    for (size_t i = 0; i < launch->resident.count; i++)
        if (launch->resident.items[i]->index == index)
            return launch->resident.items[i];
    return NULL;
}

bool cast_find_players(Cast *cast, Launch *launch)
{
    uint32_t warps = launch->checked->warps_per_block;
    for (ThreadPlayer *player = cast->players; player < cast->players + cast->count; player++) {
        uint64_t warp = player->thread / WARP_SIZE;
        player->lane = player->thread % WARP_SIZE;
        Block *block = resident_block(launch, warp / warps);
        if (!block)
            return false;
        player->warp = &block->warps[warp % warps];
        if (!(player->warp->live >> player->lane & 1))
            return false;
    }
    return cast->count;
}

const LaneGroup *player_group(const ThreadPlayer *player)
{
    const Warp *warp = player->warp;
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->lanes >> player->lane & 1)
            return group;
    return NULL;
}

bool player_is_held(const ThreadPlayer *player)
{
    const LaneGroup *group = player_group(player);
    return group && group->state == GROUP_HELD;
}

Step player_step(const ThreadPlayer *player)
{
    Step step = group_step(player->warp, player_group(player));
    step.lanes = 1U << player->lane;
    return step;
}

ThreadPlayer *cast_player_at(Cast *cast, const Warp *warp, unsigned lane)
{
    ThreadPlayer *player = cast->players;
    while (player->warp != warp || player->lane != lane)
        player++;
    return player;
}

static bool has_a_part(const ThreadPlayer *player)
{
    for (size_t i = 0; i < step_log_count(); i++)
        if (step_log_at(i)->thread == player->thread)
            return true;
    return player_group(player);
}

static bool seat_a_held_thread(ThreadPlayer *seat, const Launch *launch)
{
    uint32_t warps = launch->checked->warps_per_block;
    for (size_t i = 0; i < launch->resident.count * warps; i++) {
        Warp *warp = &launch->resident.items[i / warps]->warps[i % warps];
        for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
            LaneMask unseated = group->state == GROUP_HELD ? group->lanes & ~warp->stepped->logged : 0;
            if (!unseated)
                continue;
            unsigned lane = __builtin_ctz(unseated);
            *seat = (ThreadPlayer){.thread = step_log_thread(warp, lane), .warp = warp, .lane = lane};
            warp->stepped->logged |= 1U << lane;
            return true;
        }
    }
    return false;
}

void cast_replace_idle_players(Cast *cast, const Launch *launch)
{
    size_t kept = 0;
    for (size_t i = 0; i < cast->count; i++)
        if (has_a_part(&cast->players[i]) || seat_a_held_thread(&cast->players[i], launch))
            cast->players[kept++] = cast->players[i];
    cast->count = kept ? kept : cast->count;
}

bool player_has_polled_in_vain(const ThreadPlayer *player, unsigned times)
{
    return player->vain_polls >= times && player->changes_seen == device.changes;
}

bool player_spins(const ThreadPlayer *player)
{
    return player_has_polled_in_vain(player, VAIN_POLLS_OF_A_SPIN);
}

// The warp's time tells one round of a loop from another.
bool player_is_at_racing_line(const ThreadPlayer *player, const SourceLine *line, bool advances_time)
{
    return !player->has_accessed && line && line->line == player->line &&
           player->warp->checked->time + advances_time >= player->time;
}

// Which elements a lane moves for the tensor cores is known only once its whole warp has arrived.
bool cast_is_at_racing_access(const Cast *cast, const ThreadPlayer *player)
{
    Step step = player_step(player);
    const Instruction *in = step.in;
    if (!cast->size ||
        !player_is_at_racing_line(player, site_user_line(step_site(&step)), instruction_is_strong(in)))
        return false;
    if (!instruction_accesses_memory(in) && in->op != OP_MBARRIER)
        return instruction_moves_matrix(in);
    MemoryTarget target = step_target(&step, player->lane);
    bool is_update = in->op == OP_ATOMIC || in->op == OP_MBARRIER;
    return target.allocation && (is_update || (in->op == OP_STORE) == player->writes) &&
           cast->address - (target.allocation->address + target.offset) <
               (in->op == OP_MBARRIER ? target.size : (uint64_t)in->size * (is_update ? 1 : in->count));
}

bool cast_must_let_other_go_first(const Cast *cast, const ThreadPlayer *player)
{
    int first = settings.direction.first;
    return first >= 0 && !cast->gave_up && player != &cast->players[first] &&
           !cast->players[first].has_accessed && cast_is_at_racing_access(cast, player);
}

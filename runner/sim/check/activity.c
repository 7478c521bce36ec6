// Numbers the actors in the order in which they begin.
#include "sim/check/order.h"

static LIST(Activity) activities;
static uint64_t next_actor = 1;

// Agents take one number at a time, and each costs memory, so this many will not run out.
enum { NUMBERS_FOR_AGENTS = 1 << 28 };

bool check_has_room(const uint32_t grid[3], const uint32_t block[3])
{
    uint32_t warps_per_block = (block[0] * block[1] * block[2] + WARP_SIZE - 1) / WARP_SIZE;
    return (double)next_actor + (double)warps_per_block * grid[0] * grid[1] * grid[2] <=
           UINT32_MAX - NUMBERS_FOR_AGENTS;
}

uint32_t activity_begin(Agent *agent, uint64_t actor_count, CheckedLaunch *launch)
{
    *LIST_ADD(activities) = (Activity){next_actor, actor_count, agent, agent->time, launch};
    next_actor += actor_count;
    return next_actor - actor_count;
}

uint32_t activities_count(void)
{
    return activities.count;
}

const Activity *activity_of(uint32_t actor)
{
    static size_t recent;
    if (actor - activities.items[recent].first_actor < activities.items[recent].actor_count)
        return &activities.items[recent];
    size_t low = 0, high = activities.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (activities.items[middle].first_actor <= actor)
            low = middle;
        else
            high = middle;
    }
    return &activities.items[recent = low];
}

uint32_t activities_ordered_below(Agent *agent)
{
    for (; agent->activities_covered < activities.count; agent->activities_covered++) {
        const Activity *next = &activities.items[agent->activities_covered];
        if (next->agent != agent && !clock_covers(agent->seen, next->agent, next->time))
            return next->first_actor;
    }
    return next_actor;
}

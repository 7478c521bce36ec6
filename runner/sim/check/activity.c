// Numbers the actors in the order in which they begin.
#include "sim/check/order.h"
#include "sim/report/findings.h"

static LIST(Activity) activities;
static uint64_t next_actor = 1;

uint32_t activity_begin(Agent *agent, uint64_t actor_count, CheckedLaunch *launch)
{
    if (actor_count > UINT32_MAX - next_actor)
        stop_at_limit(NO_SITE, "The program launches more than four billion warps.");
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

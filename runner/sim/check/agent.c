#include "sim/check/agent.h"

#include "sim/check/release.h"
#include "sim/check/shadow.h"

Agent *agent_new(void *owner)
{
    static uint32_t agents;
    Agent *agent = sim_zeroed(sizeof *agent);
    agent->id = agents++;
    agent->owner = owner;
    return agent;
}

void agent_acquire(Agent *agent, Clock *clock)
{
    clock_join(&agent->seen, clock);
}

Clock *agent_release(Agent *agent)
{
    clock_raise(&agent->seen, agent_key(agent), ++agent->time);
    return clock_keep(agent->seen);
}

bool clock_covers(const Clock *clock, const Agent *agent, uint32_t time)
{
    return time < clock_get(clock, agent_key(agent));
}

static Viewer viewer_of_agent(Agent *agent)
{
    if (!agent->actor || agent->actor_time != agent->time) {
        agent->actor = activity_begin(agent, 1, NULL);
        agent->actor_time = agent->time;
    }
    return (Viewer){.actor = agent->actor, .ordered_below = activities_ordered_below(agent), .agent = agent};
}

void agent_access(Agent *agent, Allocation *allocation, size_t offset, size_t size, bool writes, SiteId site)
{
    if (!size || allocation->freed)
        return;
    Viewer viewer = viewer_of_agent(agent);
    shadow_range(&viewer, allocation, offset, size, writes, site);
}

void agent_atomic(Agent *agent, Allocation *allocation, uint64_t address, size_t size, AtomicKind kind,
                  Order order, SiteId site)
{
    bool is_volatile = order == ORDER_VOLATILE;
    if (is_volatile && kind == ATOMIC_LOAD)
        agent->volatile_read = site;
    else if (is_volatile)
        mark_volatile(site, agent->fenced ? FLAG_FENCED : FLAG_SPOILT);
    if (kind != ATOMIC_STORE)
        clock_join(order_acquires(order) ? &agent->seen : &agent->awaiting_fence,
                   release_observed_by_agent(address));
    if (allocation && !allocation->freed) {
        Viewer viewer = viewer_of_agent(agent);
        Access access = {allocation, site, size > 8 ? 8 : size, kind != ATOMIC_LOAD, 0, false};
        shadow_strong(&viewer, &access, 1, address - allocation->address, is_volatile, SCOPE_SYS);
    }
    if (kind == ATOMIC_LOAD)
        return;
    Clock *published = order_releases(order) ? agent_release(agent) : clock_keep(agent->fenced);
    release_by_agent(address, published, kind == ATOMIC_UPDATE, is_volatile ? site : NO_SITE);
    clock_drop(published);
}

void agent_fence(Agent *agent, Order order)
{
    if (order_acquires(order)) {
        agent_acquire(agent, agent->awaiting_fence);
        clock_assign(&agent->awaiting_fence, NULL);
        if (agent->volatile_read)
            mark_volatile(agent->volatile_read, FLAG_FENCED);
    }
    if (order_releases(order)) {
        clock_drop(agent->fenced);
        agent->fenced = agent_release(agent);
    }
}

#include "sim/check/agent.h"

#include "sim/check/idioms.h"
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
    clock_join(&agent->seen, clock_below(clock, LAYER_FENCED));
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
        idiom_note_volatile_read(&agent->volatile_use, site, address, true);
    else if (is_volatile)
        idiom_note_volatile_write(&(VolatileUse){0}, site, agent->fenced);
    Clock *released = kind == ATOMIC_STORE ? NULL : release_observed_by_agent(agent, address);
    if (order_acquires(order))
        clock_join(&agent->seen, clock_below(released, LAYER_FENCED));
    if (!order_acquires(order) || clock_below(released, LAYER_FENCED) != released)
        clock_join(&agent->awaiting_fence, released);
    if (allocation && !allocation->freed) {
        Viewer viewer = viewer_of_agent(agent);
        Access access = {allocation, site, size > 8 ? 8 : size, .writes = kind != ATOMIC_LOAD};
        shadow_strong(&viewer, &access, 1, address - allocation->address,
                      strength_of(order, SCOPE_SYS, kind == ATOMIC_UPDATE));
    }
    if (kind == ATOMIC_LOAD)
        return;
    Clock *published = order_releases(order) ? agent_release(agent) : clock_keep(agent->fenced);
    release_by_agent(address, published, kind == ATOMIC_UPDATE, is_volatile ? site : NO_SITE);
    clock_drop(published);
}

// A fence that both acquires and releases is taken to be sequentially consistent, as a kernel's fence.sc is.
void agent_fence(Agent *agent, Order order)
{
    if (order == ORDER_ACQ_REL)
        clock_join_layer(&agent->seen, LAYER_ORDERED_BY_SC,
                         clock_layer(agent->awaiting_fence, LAYER_FENCED + SCOPE_SYS));
    if (order_acquires(order)) {
        agent_acquire(agent, agent->awaiting_fence);
        clock_assign(&agent->awaiting_fence, NULL);
        idiom_note_acquire_fence(&agent->volatile_use);
    }
    if (order_releases(order)) {
        clock_drop(agent->fenced);
        agent->fenced = agent_release(agent);
    }
    if (order == ORDER_ACQ_REL)
        clock_set_layer(&agent->fenced, LAYER_FENCED + SCOPE_SYS, clock_layer(agent->fenced, LAYER_ORDERED));
}

bool agent_saw_narrow_signal(const Agent *agent, const Party *party)
{
    const Activity *activity = agent->narrow_signaller ? activity_of(agent->narrow_signaller) : NULL;
    return activity && party->in_kernel && activity->agent == party->agent && activity->time == party->time;
}

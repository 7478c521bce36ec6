#include "sim/check/observer.h"

#include "sim/check/idioms.h"

static void check_strong_elements(const AccessEvent *event, Access access)
{
    Order order = idiom_order(event->order, event->source.site);
    Scope scope = event->order == ORDER_VOLATILE ? SCOPE_SYS : event->scope;
    access.size = event->element_size;
    EACH_LANE (lane, event->source.lanes) {
        access.silent = event->unchanged >> lane & 1 ? UINT32_MAX : 0;
        for (size_t at = 0; at < event->size; at += event->element_size)
            check_strong(event->source.checked, &access, 1U << lane, event->offsets[lane] + at,
                         event->kind != ACCESS_STORE, order, scope);
    }
}

static void on_access(const AccessEvent *event)
{
    const EventSource *source = &event->source;
    Access access = {
        .allocation = event->allocation,
        .site = source->site,
        .size = event->size,
        .writes = event->kind == ACCESS_STORE || event->kind == ACCESS_UPDATE,
        .silent = event->unchanged,
        .is_blind = event->returns_nothing,
        .is_read_only = event->is_non_coherent,
        .is_regular = event->is_regular && source->lanes == UINT32_MAX,
        .async = event->async,
    };
    if (event->order == ORDER_WEAK)
        check_plain(source->checked, &access, source->lanes, event->offsets);
    else if (event->kind == ACCESS_UPDATE && source->lanes & (source->lanes - 1) && !event->async)
        check_updates(source->checked, &access, source->lanes, event->offsets, event->scope);
    else if (event->kind == ACCESS_FAILED_CAS)
        check_strong(source->checked, &access, source->lanes, event->offsets[__builtin_ctz(source->lanes)],
                     true, event->order, event->scope);
    else
        check_strong_elements(event, access);
}

static void on_fence(const EventSource *source, Order order, Scope scope)
{
    bool is_sc = site_instruction(source->site)->mode == FENCE_SEQUENTIAL;
    check_fence(source->checked, source->lanes, order, scope, is_sc, source->site);
}

static void order_waiting_warps(const BarrierEvent *event)
{
    CheckedBlock *block = event->checked;
    for (uint32_t w = 0; w < block->launch->warps_per_block; w++)
        if (event->waiting[w])
            check_arrive(&block->warps[w], event->waiting[w], event->arrivals);
    for (uint32_t w = 0; w < block->launch->warps_per_block; w++)
        if (event->waiting[w])
            check_depart(&block->warps[w], event->waiting[w], *event->arrivals, event->site);
}

static void on_barrier(const BarrierEvent *event)
{
    if (event->is_whole_block)
        check_block_barrier(event->checked, event->waiting, event->site);
    else
        order_waiting_warps(event);
}

static void on_barrier_arrive(const EventSource *source, Clock **arrivals)
{
    check_arrive(source->checked, source->lanes, arrivals);
}

static void on_warp_sync(const EventSource *source)
{
    check_warp_barrier(source->checked, source->lanes, source->site);
}

static void on_async_wait(const EventSource *source, AsyncId id)
{
    check_async_wait(source->checked, source->lanes, id);
}

static void on_restricted_fence(const EventSource *source, FenceMode mode, Space space)
{
    check_restricted_fence(source->checked, source->lanes, mode, space);
}

static void on_cluster_arrive(const EventSource *source, Clock **arrivals, bool is_relaxed)
{
    check_cluster_arrive(source->checked, source->lanes, arrivals, is_relaxed);
}

static void on_cluster_wait(const EventSource *source, Clock *arrivals)
{
    check_depart(source->checked, source->lanes, arrivals, source->site);
}

static void on_dependency_wait(const EventSource *source, Clock *prerequisites)
{
    check_acquire(source->checked, source->lanes, prerequisites);
}

const Observer RACE_CHECKER = {
    .access = on_access,
    .mbarrier = check_mbarrier,
    .fence = on_fence,
    .barrier = on_barrier,
    .barrier_arrive = on_barrier_arrive,
    .warp_sync = on_warp_sync,
    .async_wait = on_async_wait,
    .restricted_fence = on_restricted_fence,
    .cluster_arrive = on_cluster_arrive,
    .cluster_wait = on_cluster_wait,
    .dependency_wait = on_dependency_wait,
};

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
    };
    if (event->order == ORDER_WEAK)
        check_plain(source->checked, &access, source->lanes, event->offsets);
    else if (event->kind == ACCESS_FAILED_CAS)
        check_strong(source->checked, &access, source->lanes, event->offsets[__builtin_ctz(source->lanes)],
                     true, event->order, event->scope);
    else
        check_strong_elements(event, access);
}

static void on_mbarrier(const MbarrierEvent *event)
{
    const EventSource *source = &event->source;
    Access access = {event->allocation, source->site, sizeof(uint64_t), .writes = event->arrives,
                     .is_blind = true};
    uint64_t address = event->allocation->address + event->offset;
    if (event->test_succeeds)
        check_phase_awaited(source->checked, __builtin_ctz(source->lanes), address);
    check_strong(source->checked, &access, source->lanes, event->offset, true,
                 event->arrives ? ORDER_RELEASE : ORDER_RELAXED, SCOPE_CTA);
    if (event->completes_phase)
        check_phase_completes(source->checked->block, address);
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

const Observer RACE_CHECKER = {
    .access = on_access,
    .mbarrier = on_mbarrier,
    .fence = on_fence,
    .barrier = on_barrier,
    .barrier_arrive = on_barrier_arrive,
    .warp_sync = on_warp_sync,
};

#include "sim/runtime/host/access.h"

#include "sim/report/undefined_use.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/downloads.h"
#include "sim/runtime/host/alone.h"
#include "sim/runtime/host/cas_seeds.h"
#include "sim/runtime/measures.h"
#include "sim/runtime/names.h"
#include "sim/runtime/pageable.h"
#include "sim/runtime/players.h"
#include "sim/runtime/repeats.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/tasks.h"
#include "sim/schedule/coverage.h"

#include <string.h>

static void report_bad_access(Allocation *allocation, uintptr_t address, size_t size, bool writes,
                              SiteId site)
{
    Finding *finding = finding_open(allocation->freed ? KIND_USE_AFTER_FREE : KIND_OUT_OF_BOUNDS,
                                    SEVERITY_ERROR, site, allocation->freed_at);
    if (!finding)
        return;
    const char *verb = writes ? "writes" : "reads", *space = allocation_space(allocation);
    int64_t offset = (int64_t)(address - allocation->address);
    if (allocation->freed)
        finding_set_message(finding, "Host code %s %s memory that has been freed.", verb, space);
    else
        finding_set_message(finding, "Host code %s %zu bytes at offset %lld of a %s allocation of %zu bytes.",
                            verb, size, (long long)offset, space, allocation->size);
    finding_label(finding, site, "%s here", verb);
    finding_label(finding, allocation->freed_at, "freed here");
    finding_set_buffer(finding, allocation, offset, size);
    finding->hazard = true;
}

// The pinned or managed allocation that the access starts in. It cuts *size down to what lies inside.
static Allocation *visible_target(uintptr_t address, size_t *size, bool writes, uintptr_t caller)
{
    static Allocation *recent[1024];
    Allocation **slot = &recent[(address >> WATCH_PAGE_BITS) % COUNT_OF(recent)];
    const Allocation *last = *slot;
    if (last && !last->freed && address - last->address < last->size &&
        *size <= last->size - (address - last->address))
        return *slot;
    Allocation *allocation = memory_find(address);
    if (!allocation && address_is_in_arena(address))
        allocation = memory_nearest(address);
    if (!allocation || !allocation_is_host_visible(allocation))
        return NULL;
    size_t offset = address - allocation->address;
    bool starts_inside = !allocation->freed && offset < allocation->size;
    if (!starts_inside || *size > allocation->size - offset) {
        if (address_is_in_arena(address)) // registered memory is part of something larger
            report_bad_access(allocation, address, *size, writes, stack_site(caller));
        if (!starts_inside)
            return NULL;
        *size = allocation->size - offset;
    }
    *slot = allocation;
    return allocation;
}

static void check_defined(Allocation *allocation, size_t offset, size_t size, SiteId site)
{
    if (LIKELY(!scalar_is_undefined(allocation->defined + offset, size)) || device_error)
        return;
    allocation_notice_unseen_writes(allocation, offset, size);
    if (scalar_is_undefined(allocation->defined + offset, size))
        undefined_report_use(*allocation_origin(allocation, offset), site, "the host reads it", allocation,
                             offset);
}

static void note_write(Allocation *allocation, size_t offset, size_t size)
{
    memory_define(allocation, offset, size);
    tasks_note_host_write();
}

static void track_download(uint8_t watched, uintptr_t address, size_t size, HostAccessKind kind,
                           uintptr_t caller)
{
    if (kind == HOST_WRITE && (watched & WATCH_DOWNLOAD_WRITE))
        downloads_overwrite(address, size);
    if (kind == HOST_READ && (watched & WATCH_DOWNLOAD_READ))
        downloads_check_read(address, size, caller);
}

// Gives the pinned or managed allocation that was touched, if any.
static Allocation *check_access(uintptr_t address, size_t *size, HostAccessKind kind, uintptr_t caller)
{
    bool writes = kind == HOST_WRITE;
    uint8_t watched =
        hot.always | (*size <= sizeof(uint64_t) ? watch_bits(address) : watch_bits_in(address, *size));
    Allocation *allocation = watched & WATCH_VISIBLE ? visible_target(address, size, writes, caller) : NULL;
    bool is_alone = watched && host_is_alone();
    if (is_alone)
        shortcuts_offer(allocation, writes);
    if (!allocation) {
        track_download(watched, address, *size, kind, caller);
        if (watched & WATCH_PAGEABLE && !is_alone)
            pageable_access(address, *size, writes, caller);
        return NULL;
    }
    size_t offset = address - allocation->address;
    SiteId site = stack_site(caller);
    repeats_note_host_turn();
    if (!is_alone)
        agent_access(running->agent, allocation, offset, *size, writes, site);
    if (writes) {
        note_write(allocation, offset, *size);
        return allocation;
    }
    measures_note_host_read(allocation, *size, site);
    if (kind == HOST_READ) {
        check_defined(allocation, offset, *size, site);
        seeds_note_load(address, *size, site);
    }
    return allocation;
}

void host_access(uintptr_t address, size_t size, HostAccessKind kind, uintptr_t caller)
{
    if (!this_thread || size == 0)
        return;
    // Others get their turn first, so that nothing comes between the check and the access.
    if (hot.steps_left < 0)
        scheduler_charge(0, caller);
    if (kind == HOST_READ && (watch_bits(address) & WATCH_VISIBLE))
        scheduler_watch_spin(address, caller);
    if (UNLIKELY(settings.plays_streams) && watch_bits(address) && tasks_pending())
        players_pause(NULL, stack_site(caller));
    check_access(address, &size, kind, caller);
}

void host_strong_access(uintptr_t address, size_t size, AtomicKind kind, Order order, uintptr_t caller)
{
    bool writes = kind != ATOMIC_LOAD;
    uint8_t watched = hot.always | watch_bits(address);
    Allocation *allocation = watched & WATCH_VISIBLE ? visible_target(address, &size, writes, caller) : NULL;
    if (!allocation) {
        track_download(watched, address, size, writes ? HOST_WRITE : HOST_READ, caller);
        if (order == ORDER_VOLATILE && (watched & WATCH_PAGEABLE))
            pageable_access(address, size, writes, caller);
        if (order != ORDER_VOLATILE && host_is_concurrent)
            agent_atomic(running->agent, NULL, address, size, kind, order, NO_SITE);
        return;
    }
    size_t offset = address - allocation->address;
    SiteId site = stack_site(caller);
    repeats_note_host_turn();
    agent_atomic(running->agent, allocation, address, size, kind, order, site);
    if (kind != ATOMIC_STORE) {
        check_defined(allocation, offset, size, site);
        measures_note_host_read(allocation, size, site);
        measures_note_flag_load(address, site);
    }
    if (kind == ATOMIC_LOAD && order == ORDER_VOLATILE)
        seeds_note_load(address, size, site);
    if (writes)
        note_write(allocation, offset, size);
    if (order != ORDER_VOLATILE)
        coverage_note(MATTERS_HOST_POLLING);
}

void host_move(void *to, const void *from, size_t size, uintptr_t caller)
{
    size_t read = size, written = size;
    Allocation *source = check_access((uintptr_t)from, &read, HOST_MOVE, caller);
    Allocation *snapshot = NULL;
    if (source && read == size)
        snapshot = snapshot_of_allocation(source, (uintptr_t)from - source->address, size);
    else if (downloads_overlap((uintptr_t)from, size))
        snapshot = snapshot_of_pageable(from, size);
    Allocation *target = check_access((uintptr_t)to, &written, HOST_WRITE, caller);
    memmove(to, from, size);
    if (!snapshot)
        return;
    if (target)
        allocation_copy(target, (uintptr_t)to - target->address, snapshot, 0, written);
    else if (!address_is_in_arena((uintptr_t)to))
        downloads_follow(to, snapshot, 0, size);
    snapshot_free(snapshot);
}

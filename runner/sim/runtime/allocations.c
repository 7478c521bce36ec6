#include "sim/runtime/allocations.h"

#include "sim/runtime/downloads.h"
#include "sim/runtime/names.h"
#include "sim/runtime/repeats.h"
#include "sim/runtime/stack.h"

#include <string.h>

enum { SMALL_BYTES = 1 << 20 };

typedef struct {
    Allocation *allocation;
    SiteId site;
    size_t journal_end;
} DueRelease;

static LIST(Allocation *) live;
static LIST(Allocation *) unwritten; // host-visible, and perhaps still poisoned
static LIST(DueRelease) due;
static size_t total_bytes;

AllocationState *allocation_state(Allocation *allocation)
{
    if (!allocation->owner)
        allocation->owner = sim_zeroed(sizeof(AllocationState));
    return allocation->owner;
}

const char *allocation_space(const Allocation *allocation)
{
    return allocation->kind == MEMORY_PINNED    ? "pinned"
           : allocation->kind == MEMORY_MANAGED ? "managed"
                                                : "device";
}

static Allocation *keep(Allocation *allocation)
{
    allocation_state(allocation)->is_from_call = true;
    total_bytes += allocation->size;
    *LIST_ADD(live) = allocation;
    return allocation;
}

static void may_be_poisoned(Allocation *allocation, size_t first, size_t end)
{
    AllocationState *state = allocation_state(allocation);
    bool is_listed = state->unwritten_first < state->unwritten_end;
    if (!is_listed)
        *LIST_ADD(unwritten) = allocation;
    if (!is_listed || first < state->unwritten_first)
        state->unwritten_first = first;
    if (!is_listed || end > state->unwritten_end)
        state->unwritten_end = end;
}

static bool exceeds_limit(size_t size)
{
    return total_bytes + size > settings.max_memory;
}

Allocation *allocation_new(MemoryKind kind, size_t size, SiteId site)
{
    while (exceeds_limit(size) && tasks_advance() == DEVICE_WORKED) {
        // Queued frees may make room.
    }
    if (exceeds_limit(size))
        stop_over_budget(
            site, BUDGET_MEMORY, "The program's CUDA allocations come to %zu MiB, and the limit is %llu MiB.",
            (total_bytes + size + SMALL_BYTES - 1) >> 20, (unsigned long long)settings.max_memory >> 20);
    if (kind == MEMORY_DEVICE)
        return keep(memory_allocate(kind, size, site));
    void *bytes = arena_take(size, site);
    Allocation *allocation = keep(memory_adopt(kind, bytes, size, false, site));
    memset(bytes, POISON, size);
    may_be_poisoned(allocation, 0, size);
    return allocation;
}

Allocation *allocation_register(void *bytes, size_t size, SiteId site)
{
    Allocation *snapshot =
        downloads_overlap((uintptr_t)bytes, size) ? snapshot_of_pageable(bytes, size) : NULL;
    Allocation *allocation = keep(memory_adopt(MEMORY_PINNED, bytes, size, true, site));
    allocation_state(allocation)->is_registered = true;
    watch_pages((uintptr_t)bytes, size, WATCH_VISIBLE);
    if (snapshot)
        allocation_copy(allocation, 0, snapshot, 0, size);
    snapshot_free(snapshot);
    downloads_overwrite((uintptr_t)bytes, size);
    return allocation;
}

Allocation *allocation_for_managed_variable(size_t size)
{
    return memory_adopt(MEMORY_MANAGED, arena_take(size, NO_SITE), size, true, NO_SITE);
}

Allocation *allocation_at(size_t index)
{
    return index < live.count ? live.items[index] : NULL;
}

size_t allocations_total_bytes(void)
{
    return total_bytes;
}

void allocation_release(Allocation *allocation, SiteId site)
{
    if (allocation->freed)
        return;
    repeats_settle();
    shortcuts_close();
    size_t at = live.count - 1;
    while (live.items[at] != allocation)
        at--;
    live.items[at] = live.items[--live.count];
    total_bytes -= allocation->size;
    if (allocation_state(allocation)->is_registered) {
        downloads_follow(allocation->bytes, allocation, 0, allocation->size);
        memory_forget(allocation);
        return;
    }
    memory_free(allocation, site);
    if (allocation_is_host_visible(allocation))
        arena_give_back(allocation->address, allocation->size);
}

void allocation_release_after_queue(Allocation *allocation, SiteId site)
{
    *LIST_ADD(due) = (DueRelease){allocation, site, journal.count};
    allocations_release_due();
}

void allocations_release_due(void)
{
    if (!due.count)
        return;
    const Task *oldest = tasks_oldest_pending();
    size_t kept = 0;
    for (size_t i = 0; i < due.count; i++) {
        if (oldest && oldest->index < due.items[i].journal_end)
            due.items[kept++] = due.items[i];
        else
            allocation_release(due.items[i].allocation, due.items[i].site);
    }
    due.count = kept;
}

void allocation_note_name(Allocation *allocation, SiteId site)
{
    if (allocation)
        source_name_note(&allocation_state(allocation)->source_name, allocation->address, site);
}

void allocation_note_user(Allocation *allocation, Task *task)
{
    if (!allocation->owner)
        return;
    TaskList *users = &allocation_state(allocation)->users;
    size_t kept = 0;
    for (size_t i = 0; i < users->count; i++) {
        Task *user = users->items[i];
        if (user->stream != task->stream && !task_is_covered(user, task->stream->agent->seen))
            users->items[kept++] = user;
    }
    users->count = kept;
    *LIST_ADD(*users) = task;
}

bool task_names_allocation(const Task *task, const Allocation *allocation)
{
    const Work *work = &task->work;
    if (work->kind == WORK_COPY || work->kind == WORK_FILL)
        return work->copy.to.allocation == allocation || work->copy.from.allocation == allocation;
    for (size_t i = 0; work->kind == WORK_ROUTINE && i < COUNT_OF(work->routine.operands); i++)
        if (work->routine.operands[i] == allocation)
            return true;
    if (work->kind != WORK_KERNEL)
        return false;
    uint64_t word = 0;
    for (size_t at = 0; at + sizeof word <= work->kernel.kernel->function->parameter_bytes;
         at += sizeof word) {
        memcpy(&word, work->kernel.parameters + at, sizeof word);
        if (word - allocation->address < allocation->size)
            return true;
    }
    return false;
}

// Gives whether the word still has undefined bytes that nobody has written.
static bool notice_word(Allocation *allocation, size_t first, size_t end)
{
    bool any_undefined = false, changed = false;
    for (size_t i = first; i < end; i++) {
        any_undefined |= allocation->defined[i] != UINT8_MAX;
        changed |= allocation->defined[i] == 0 && allocation->bytes[i] != POISON;
    }
    // What a kernel stored need not be poison, however undefined it is.
    if (!any_undefined || *allocation_origin(allocation, first) != NO_SITE)
        return false;
    if (changed)
        memory_define(allocation, first, end - first);
    return !changed;
}

// Narrows [*first, *end) to the bytes that are still unwritten.
static void notice_range(Allocation *allocation, size_t *first, size_t *end)
{
    static const uint64_t all_poison = POISON * UINT64_C(0x0101010101010101);
    size_t low = *end, high = *first;
    for (size_t at = *first, next = 0; at < *end; at = next) {
        uint64_t defined = 1, bytes = 0;
        if ((allocation->address + at) % 4 == 0 && at + sizeof bytes <= *end) {
            memcpy(&defined, allocation->defined + at, sizeof defined);
            memcpy(&bytes, allocation->bytes + at, sizeof bytes);
        }
        bool is_plain = defined == UINT64_MAX || (defined == 0 && bytes == all_poison);
        next = is_plain ? at + sizeof bytes : at + 4 - (allocation->address + at) % 4;
        next = next < *end ? next : *end;
        if (is_plain ? defined == 0 : notice_word(allocation, at, next)) {
            low = low < at ? low : at;
            high = next;
        }
    }
    *first = low;
    *end = high;
}

void allocation_notice_unseen_writes(Allocation *allocation, size_t offset, size_t size)
{
    const AllocationState *state = allocation->owner;
    size_t end = offset + size;
    if (state && offset < state->unwritten_end && end > state->unwritten_first)
        notice_range(allocation, &offset, &end);
}

void allocations_prepare_for(const Task *kernel)
{
    size_t kept = 0;
    for (size_t i = 0; i < unwritten.count; i++) {
        Allocation *allocation = unwritten.items[i];
        AllocationState *state = allocation_state(allocation);
        if (allocation->freed)
            continue;
        // Large pinned buffers mostly wait for copies, and are too dear to look through at every launch.
        if (allocation->kind == MEMORY_MANAGED || allocation->size <= SMALL_BYTES ||
            task_names_allocation(kernel, allocation))
            notice_range(allocation, &state->unwritten_first, &state->unwritten_end);
        if (state->unwritten_first < state->unwritten_end)
            unwritten.items[kept++] = allocation;
    }
    unwritten.count = kept;
}

void allocation_copy(Allocation *to, size_t to_offset, const Allocation *from, size_t from_offset,
                     size_t size)
{
    memory_copy(to, to_offset, from, from_offset, size);
    if (allocation_is_host_visible(to) && poison_undefined(to, to_offset, size))
        may_be_poisoned(to, to_offset, to_offset + size);
}

void allocation_report_wrong_free(uintptr_t address, const char *call, SiteId site)
{
    const Allocation *allocation = memory_nearest(address);
    Finding *finding = finding_open(KIND_CRASH, SEVERITY_ERROR, site, NO_SITE);
    if (finding) {
        bool is_pinned = allocation && allocation->kind == MEMORY_PINNED;
        finding_set_message(finding, "The host code passed %s memory to %s, which crashes. It takes %s.",
                            allocation ? allocation_space(allocation) : "device", call,
                            is_pinned ? "cudaFreeHost" : "cudaFree");
        finding_label(finding, site, "freed here");
        if (allocation)
            finding_label(finding, allocation->allocated_at, "allocated here");
        finding->hazard = true;
    }
    report_and_stop();
}

static void report_freed_in_use(const Allocation *allocation, const Task *user, SiteId site)
{
    Finding *finding = finding_open(KIND_USE_AFTER_FREE, SEVERITY_ERROR, user->work.site, site);
    if (!finding)
        return;
    finding_set_message(finding, "The host frees registered memory that work in %s may still be using.",
                        stream_name(user->stream));
    finding_label(finding, user->work.site, "this uses it");
    finding_label(finding, site, "freed here");
    finding->subject = memory_subject(allocation);
    finding->hazard = true;
}

void allocation_note_host_free(uintptr_t address, size_t size, uintptr_t caller)
{
    for (size_t i = live.count; i-- > 0;) {
        Allocation *allocation = live.items[i];
        if (!allocation_state(allocation)->is_registered || allocation->address - address >= size)
            continue;
        const Task *oldest = tasks_oldest_pending();
        for (size_t at = oldest ? oldest->index : journal.count; at < journal.count; at++) {
            const Task *task = journal.items[at];
            if (task->state != TASK_DONE && task_names_allocation(task, allocation)) {
                report_freed_in_use(allocation, task, stack_site(caller));
                report_and_stop();
            }
        }
        allocation_release(allocation, NO_SITE);
        downloads_overwrite(address, size);
    }
}

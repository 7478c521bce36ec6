#include "sim/runtime/cuda/copies.h"

#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/memory_calls.h"
#include "sim/runtime/cuda/modules.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/heap.h"
#include "sim/runtime/measures.h"
#include "sim/runtime/names.h"
#include "sim/runtime/pageable.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/transfers.h"
#include "sim/runtime/variables.h"

enum { BYTES_PER_STEP = 64, PROBE_BYTES = 4096, MAX_STAGED_BYTES = 64 << 20 };

void report_range_out_of_bounds(Allocation *allocation, int64_t offset, size_t span, const char *verb)
{
    Finding *finding = finding_open(KIND_OUT_OF_BOUNDS, SEVERITY_ERROR, call_site(), NO_SITE);
    if (finding) {
        finding_set_message(finding, "%s %s %zu bytes from offset %lld of %s memory that has only %zu bytes.",
                            running->call.name, verb, span, (long long)offset, allocation_space(allocation),
                            allocation->size);
        finding_label(finding, call_site(), "%s past the end", verb);
        finding_label(finding, allocation->allocated_at, "%zu bytes are allocated here", allocation->size);
        finding_set_buffer(finding, allocation, offset, 1);
    }
}

static CudaError fail_out_of_bounds(Allocation *allocation, int64_t offset, size_t span, const char *verb)
{
    report_range_out_of_bounds(allocation, offset, span, verb);
    call_fail(cudaErrorInvalidValue, "the range does not fit in its allocation");
    call_concerns(memory_subject(allocation));
    return cudaErrorInvalidValue;
}

// Finds the allocation, unless the memory is pageable, and checks that the range lies within it.
static CudaError resolve(CopyEnd *place, CopyExtent extent, const char *verb, bool is_fill)
{
    uintptr_t address = (uintptr_t)place->start;
    TRY(need_pointer(place->start));
    if (place->pitch < extent.width)
        return call_fail(is_fill || row_count(extent) == 1 ? cudaErrorInvalidValue
                                                           : cudaErrorInvalidPitchValue,
                         "a pitch of %zu bytes is less than the width of %zu", place->pitch, extent.width);
    bool is_ours = address_is_on_device(address) || address_is_in_arena(address);
    Allocation *allocation = place->allocation ? place->allocation
                             : is_ours         ? memory_nearest(address)
                                               : memory_find(address);
    if (!allocation)
        return is_ours ? call_fail(cudaErrorInvalidValue, "the pointer lies in no allocation") : cudaSuccess;
    const AllocationState *state = allocation_state(allocation);
    // A stream-ordered free counts from its place in the stream, and the checker sees to that.
    if (allocation->freed || (state->is_freed_by_program && !state->is_stream_ordered))
        return fail_as_freed(allocation, verb);
    if (allocation->kind == MEMORY_HEAP)
        return call_fail(cudaErrorInvalidValue,
                         "the host cannot copy or fill memory from malloc or new in a kernel");
    size_t offset = address - allocation->address, span = span_of(place, extent);
    if (offset > allocation->size || span > allocation->size - offset)
        return fail_out_of_bounds(allocation, (int64_t)offset, span, verb);
    place->allocation = allocation;
    allocation_note_name(allocation, call_site());
    return cudaSuccess;
}

static bool is_on_host(const CopyEnd *place)
{
    return !place->allocation || place->allocation->kind == MEMORY_PINNED;
}

static bool is_managed(const CopyEnd *place)
{
    return place->allocation && place->allocation->kind == MEMORY_MANAGED;
}

static CudaError check_side(const CopyEnd *place, bool said_device, const char *side)
{
    if (said_device && !place->allocation)
        return call_fail(cudaErrorInvalidValue,
                         "the direction puts the %s on the device, but it is host memory", side);
    if (said_device || is_on_host(place) || is_managed(place))
        return cudaSuccess;
    Finding *finding = finding_open(KIND_API_ERROR, SEVERITY_NOTE, call_site(), NO_SITE);
    if (finding) {
        finding_set_message(
            finding,
            "The direction given to %s puts the %s on the host, but it is device memory. Today's "
            "drivers go by the pointer, yet CUDA leaves the result undefined.",
            running->call.name, side);
        finding_label(finding, call_site(), "the direction does not match");
    }
    return cudaSuccess;
}

static bool is_empty(CopyExtent extent)
{
    return !extent.width || !extent.height || !extent.depth;
}

// How many bytes there are from `address` to the end of its heap block or variable; SIZE_MAX if unknown.
static size_t room_at(uintptr_t address, const char **name)
{
    if (heap_block_size(address))
        return heap_block_size(address);
    HostVariable variable;
    bool found = false;
    if (address_is_in_program(address)) {
        found = variable_static_at(address, &variable);
    } else if (address >= running->call.stack_end) {
        NativeStack stack;
        stack_unwind(&stack);
        const NativeFrame *frame = stack_frame_holding(&stack, address);
        found = frame && variable_in_frame(frame, address, &variable);
    }
    if (!found)
        return SIZE_MAX;
    *name = variable.name;
    return variable.address + variable.size - address;
}

// Looking a variable up is slow, so the same range from the same call is checked once.
static void check_pageable_end(const CopyEnd *end, CopyExtent extent, bool writes)
{
    static Table checked;
    uintptr_t address = (uintptr_t)end->start;
    size_t span = span_of(end, extent);
    if (end->allocation ||
        (!heap_block_size(address) &&
         (debug_info_is_skipped() || span <= (size_t)table_get(&checked, address, call_site()))))
        return;
    *table_slot(&checked, address, call_site()) = (void *)span;
    const char *name = "a host buffer", *verb = writes ? "writes" : "reads";
    size_t room = room_at(address, &name);
    if (span <= room)
        return;
    Finding *finding = finding_open(KIND_OUT_OF_BOUNDS, SEVERITY_ERROR, call_site(), NO_SITE);
    if (finding) {
        finding_set_message(finding, "%s %s %zu bytes of %s, which has only %zu from there to its end.",
                            running->call.name, verb, span, name, room);
        finding_label(finding, call_site(), "%s past the end", verb);
        finding->hazard = true;
    }
    if (writes)
        report_and_stop();
}

CudaError copy_work(CopyEnd to, CopyEnd from, CopyExtent extent, CopyDirection direction, Work *work)
{
    *work = work_of_call(is_empty(extent) ? WORK_MARK : WORK_COPY);
    if ((unsigned)direction > INFER_DIRECTION)
        return call_fail(cudaErrorInvalidMemcpyDirection, "%d is not a direction", (int)direction);
    if (is_empty(extent))
        return cudaSuccess;
    TRY(resolve(&to, extent, "writes", false));
    TRY(resolve(&from, extent, "reads", false));
    if (direction != INFER_DIRECTION) {
        TRY(check_side(&to, direction == HOST_TO_DEVICE || direction == DEVICE_TO_DEVICE, "destination"));
        TRY(check_side(&from, direction == DEVICE_TO_HOST || direction == DEVICE_TO_DEVICE, "source"));
    }
    check_pageable_end(&from, extent, false);
    check_pageable_end(&to, extent, true);
    work->copy = (CopyWork){.to = to, .from = from, .extent = extent};
    return cudaSuccess;
}

static CopyEnd place_in(const PitchedPointer *pointer, CopyPosition at)
{
    size_t slice_pitch = pointer->pitch * pointer->height;
    uint8_t *start =
        pointer->start ? (uint8_t *)pointer->start + at.z * slice_pitch + at.y * pointer->pitch + at.x : NULL;
    return (CopyEnd){.start = start, .pitch = pointer->pitch, .slice_pitch = slice_pitch};
}

CudaError copy_work_3d(const Copy3D *copy, Work *work)
{
    TRY(need_pointer(copy));
    if (copy->from_array || copy->to_array)
        stop_unsupported(call_site(), "CUDA arrays");
    return copy_work(place_in(&copy->to, copy->to_position), place_in(&copy->from, copy->from_position),
                     copy->extent, copy->direction, work);
}

CudaError fill_work(CopyEnd to, CopyExtent extent, uint32_t value, unsigned value_size, Work *work)
{
    *work = work_of_call(is_empty(extent) ? WORK_MARK : WORK_FILL);
    if (is_empty(extent))
        return cudaSuccess;
    if (row_count(extent) == 1) // the pitch goes unused, and graphs' nodes leave it at zero
        to.pitch = extent.width;
    TRY(resolve(&to, extent, "writes", true));
    if (!to.allocation)
        return call_fail(cudaErrorInvalidValue, "the pointer is to ordinary host memory, which memset fills");
    work->copy = (CopyWork){.to = to, .extent = extent, .value = value, .value_size = value_size};
    return cudaSuccess;
}

CudaError symbol_place(const void *symbol, size_t offset, size_t size, CopyEnd *place)
{
    Allocation *allocation = NULL;
    TRY(symbol_find(symbol, &allocation));
    *place = (CopyEnd){
        .allocation = allocation, .start = (uint8_t *)(allocation->address + offset), .pitch = size};
    return cudaSuccess;
}

// The pageable side of a copy is the calling thread's own access.
static void access_pageable(const CopyEnd *place, CopyExtent extent, bool writes)
{
    for (size_t row = 0; !place->allocation && row < row_count(extent); row++) {
        uintptr_t address = (uintptr_t)row_of(place, extent, row);
        if (watch_bits_in(address, extent.width) & WATCH_PAGEABLE)
            pageable_access(address, extent.width, writes, running->call.caller);
    }
}

static void touch_each_page(const CopyEnd *place, CopyExtent extent, bool writes)
{
    for (size_t row = 0; place->start && !place->allocation && row < row_count(extent); row++) {
        for (size_t at = 0; at < extent.width + PROBE_BYTES; at += PROBE_BYTES) {
            volatile uint8_t *byte = row_of(place, extent, row) + (at < extent.width ? at : extent.width - 1);
            uint8_t value = *byte;
            if (writes)
                *byte = value;
        }
    }
}

// Whether the call returns only once the transfer is complete.
static bool completes(const Work *work, CopyDirection direction, bool is_async)
{
    const CopyEnd *to = &work->copy.to, *from = &work->copy.from;
    if (work->kind == WORK_FILL)
        return !is_async && (is_on_host(to) || is_managed(to));
    if (!to->allocation || (is_on_host(to) && is_on_host(from)))
        return true;
    if (is_async)
        return false;
    if (is_managed(to) && is_managed(from))
        return direction != DEVICE_TO_DEVICE && direction != INFER_DIRECTION;
    return is_managed(to) || is_on_host(to) ||
           (from->allocation && allocation_is_host_visible(from->allocation));
}

// A plain upload from pageable memory lets the stream's earlier work finish before it takes the data.
static CudaError wait_for_earlier_work(Stream *stream)
{
    HostWait wait = {.stream = stream};
    if (stream->tasks.count)
        *LIST_ADD(wait.tasks) = stream_last_task(stream);
    stream_add_implicit_waits(stream, &wait.tasks);
    return host_wait(wait);
}

static CudaError take_pageable_source(Stream *stream, CopyWork *copy, bool waits)
{
    if (waits)
        TRY(wait_for_earlier_work(stream));
    while (copies_staged_bytes() > MAX_STAGED_BYTES && tasks_advance() == DEVICE_WORKED) {
        // Let the queue give back what it holds.
    }
    access_pageable(&copy->from, copy->extent, false);
    copy_stage(copy);
    return cudaSuccess;
}

// An asynchronous download into pageable memory may hold the host, but CUDA does not promise that it will.
// So it counts as a wait and orders nothing. It runs now, while its target is known to exist.
static CudaError run_pageable_download(Task *task)
{
    measures_note_wait(call_site(), false);
    task_await(task, running->call.caller);
    return call_fail_quietly(device_error);
}

void copy_try_pageable_ends(const CopyWork *copy)
{
    touch_each_page(&copy->from, copy->extent, false);
    touch_each_page(&copy->to, copy->extent, true);
}

CudaError transfer_submit(Work *work, CopyDirection direction, void *handle, bool is_async)
{
    Stream *stream = NULL;
    Task *task = NULL;
    TRY(stream_find(handle, &stream));
    if (work->kind == WORK_MARK)
        return cudaSuccess;
    TRY(is_async ? capture_check_stream(stream) : capture_forbid_wait(stream));
    CopyWork *copy = &work->copy;
    copy_try_pageable_ends(copy);
    if (stream->capture)
        return stream_submit(stream, work, NULL);
    scheduler_charge((int64_t)(row_count(copy->extent) * copy->extent.width / BYTES_PER_STEP),
                     running->call.caller);
    bool waits = completes(work, direction, is_async);
    bool from_pageable = work->kind == WORK_COPY && !copy->from.allocation;
    if (from_pageable && !waits) // otherwise the task reads it, while the caller is held
        TRY(take_pageable_source(stream, copy, !is_async));
    copy->outlives_call = is_async && !copy->to.allocation && !is_on_host(&copy->from);
    copy->holds_host = waits && !copy->outlives_call;
    TRY(stream_submit(stream, work, &task));
    if (!waits)
        return cudaSuccess;
    if (copy->outlives_call)
        return run_pageable_download(task);
    TRY(host_wait_for_task(task));
    if (from_pageable)
        access_pageable(&copy->from, copy->extent, false);
    access_pageable(&copy->to, copy->extent, true);
    return cudaSuccess;
}

#include "sim/runtime/cuda/copies.h"

#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/memory_calls.h"
#include "sim/runtime/cuda/modules.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/host/access.h"
#include "sim/runtime/host/downloads.h"
#include "sim/runtime/host/host_heap.h"
#include "sim/runtime/host/ordinary.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"

#include <string.h>

enum { BYTES_PER_NS = 16, BYTES_PER_STEP = 64, PROBE_BYTES = 4096, MAX_STAGED_BYTES = 64 << 20 };

static size_t staged_total;

static size_t row_count(Extent extent)
{
    return extent.height * extent.depth;
}

static uint8_t *row_of(const Place *place, Extent extent, size_t row)
{
    return place->start + row / extent.height * place->slice_pitch + row % extent.height * place->pitch;
}

static size_t offset_of(const Place *place, const uint8_t *row)
{
    return (uintptr_t)row - place->allocation->address;
}

// From the first byte to the last; SIZE_MAX if that overflows.
static size_t span_of(const Place *place, Extent extent)
{
    size_t slices = 0, rows = 0, span = 0;
    bool overflows = __builtin_mul_overflow(extent.depth - 1, place->slice_pitch, &slices) ||
                     __builtin_mul_overflow(extent.height - 1, place->pitch, &rows) ||
                     __builtin_add_overflow(slices, rows, &span) ||
                     __builtin_add_overflow(span, extent.width, &span);
    return overflows ? SIZE_MAX : span;
}

static CudaError fail_out_of_bounds(Allocation *allocation, int64_t offset, size_t span, const char *verb)
{
    Finding *finding = finding_open("out-of-bounds", SEVERITY_ERROR, call_site(), NO_SITE);
    if (finding) {
        finding_say(finding, "message",
                    "%s %s %zu bytes from offset %lld of %s memory that has only %zu bytes.",
                    running->call.name, verb, span, (long long)offset, allocation_space(allocation),
                    allocation->size);
        finding_label(finding, call_site(), "%s past the end", verb);
        finding_label(finding, allocation->allocated_at, "%zu bytes are allocated here", allocation->size);
        json_object_set_new(finding->json, "object", memory_object_json(allocation, offset, 1));
        finding->subject = memory_subject(allocation);
    }
    call_fail(cudaErrorInvalidValue, "the range does not fit in its allocation");
    call_concerns(memory_subject(allocation));
    return cudaErrorInvalidValue;
}

// Finds the allocation, unless the memory is pageable, and checks that the range lies within it.
static CudaError resolve(Place *place, Extent extent, const char *verb, bool is_fill)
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
    const Record *record = allocation_record(allocation);
    // A stream-ordered free counts from its place in the stream, and the checker sees to that.
    if (allocation->freed || (record->is_given_up && !record->is_stream_ordered))
        return fail_as_freed(allocation, verb);
    if (allocation->kind == MEMORY_HEAP)
        return call_fail(cudaErrorInvalidValue,
                         "the host cannot copy or fill memory from malloc or new in a kernel");
    size_t offset = address - allocation->address, span = span_of(place, extent);
    if (offset > allocation->size || span > allocation->size - offset)
        return fail_out_of_bounds(allocation, (int64_t)offset, span, verb);
    place->allocation = allocation;
    return cudaSuccess;
}

static bool is_on_host(const Place *place)
{
    return !place->allocation || place->allocation->kind == MEMORY_PINNED;
}

static bool is_managed(const Place *place)
{
    return place->allocation && place->allocation->kind == MEMORY_MANAGED;
}

static CudaError check_side(const Place *place, bool said_device, const char *side)
{
    if (said_device && !place->allocation)
        return call_fail(cudaErrorInvalidValue,
                         "the direction puts the %s on the device, but it is host memory", side);
    if (said_device || is_on_host(place) || is_managed(place))
        return cudaSuccess;
    Finding *finding = finding_open("api-error", SEVERITY_NOTE, call_site(), NO_SITE);
    if (finding) {
        finding_say(finding, "message",
                    "The direction given to %s puts the %s on the host, but it is device memory. Today's "
                    "drivers go by the pointer, yet CUDA leaves the result undefined.",
                    running->call.name, side);
        finding_label(finding, call_site(), "the direction does not match");
    }
    return cudaSuccess;
}

static bool is_empty(Extent extent)
{
    return !extent.width || !extent.height || !extent.depth;
}

CudaError copy_work(Place to, Place from, Extent extent, Direction direction, Work *work)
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
    if (!from.allocation)
        host_heap_check(from.start, span_of(&from, extent), false);
    if (!to.allocation)
        host_heap_check(to.start, span_of(&to, extent), true);
    work->copy = (CopyWork){.to = to, .from = from, .extent = extent};
    return cudaSuccess;
}

static Place place_in(const PitchedPointer *pointer, Position at)
{
    size_t slice_pitch = pointer->pitch * pointer->height;
    uint8_t *start =
        pointer->start ? (uint8_t *)pointer->start + at.z * slice_pitch + at.y * pointer->pitch + at.x : NULL;
    return (Place){.start = start, .pitch = pointer->pitch, .slice_pitch = slice_pitch};
}

CudaError copy_work_3d(const Copy3D *copy, Work *work)
{
    TRY(need_pointer(copy));
    if (copy->from_array || copy->to_array)
        stop_unsupported(call_site(), "CUDA arrays");
    return copy_work(place_in(&copy->to, copy->to_position), place_in(&copy->from, copy->from_position),
                     copy->extent, copy->direction, work);
}

CudaError fill_work(Place to, Extent extent, uint32_t value, unsigned value_size, Work *work)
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

CudaError symbol_place(const void *symbol, size_t offset, size_t size, Place *place)
{
    Allocation *allocation = NULL;
    TRY(symbol_find(symbol, &allocation));
    *place =
        (Place){.allocation = allocation, .start = (uint8_t *)(allocation->address + offset), .pitch = size};
    return cudaSuccess;
}

// Memory may be freed between the call and the task's turn.
static bool is_still_there(const Task *task, const Place *place, const char *verb)
{
    Allocation *allocation = place->allocation;
    if (!allocation || !allocation->freed)
        return true;
    Finding *finding = finding_open("use-after-free", SEVERITY_ERROR, task->work.site, allocation->freed_at);
    if (finding) {
        finding_say(finding, "message", "%s in %s %s %s memory that has been freed by then.", task->work.call,
                    stream_name(task->stream), verb, allocation_space(allocation));
        finding_label(finding, task->work.site, "%s it", verb);
        finding_label(finding, allocation->freed_at, "freed here");
        json_object_set_new(finding->json, "object", memory_object_json(allocation, 0, allocation->size));
        finding->subject = memory_subject(allocation);
        finding_set_hazard(finding);
    }
    return false;
}

static void touch(Task *task, const Place *place, bool writes)
{
    Extent extent = task->work.copy.extent;
    bool is_node = task->graph_launched_at != NO_SITE;
    for (size_t row = 0; is_node && !place->allocation && row < row_count(extent); row++)
        ordinary_task_access(task, (uintptr_t)row_of(place, extent, row), extent.width, writes);
    if (!place->allocation)
        return;
    allocation_note_user(place->allocation, task);
    for (size_t row = 0; row < row_count(extent); row++) {
        size_t offset = offset_of(place, row_of(place, extent, row));
        agent_access(task->stream->agent, place->allocation, offset, extent.width, writes, task->work.site);
        if (!writes)
            allocation_notice_unseen_writes(place->allocation, offset, extent.width);
    }
}

// A source that nothing more is known of than its bytes.
static void copy_bare_row(const CopyWork *copy, uint8_t *to, const uint8_t *from)
{
    Allocation *target = copy->to.allocation;
    size_t width = copy->extent.width;
    if (!target) {
        memmove(to, from, width);
        downloads_overwrite((uintptr_t)to, width);
        return;
    }
    memmove(target->bytes + offset_of(&copy->to, to), from, width);
    memory_define(target, offset_of(&copy->to, to), width);
}

static void copy_row(Task *task, size_t row)
{
    const CopyWork *copy = &task->work.copy;
    size_t width = copy->extent.width;
    uint8_t *to = row_of(&copy->to, copy->extent, row), *from = row_of(&copy->from, copy->extent, row);
    const Allocation *source = copy->staged ? copy->staged : copy->from.allocation;
    if (!source) {
        copy_bare_row(copy, to, copy->staged_bytes ? copy->staged_bytes + row * width : from);
        return;
    }
    size_t offset = copy->staged ? row * width : offset_of(&copy->from, from);
    if (copy->to.allocation) {
        allocation_copy(copy->to.allocation, offset_of(&copy->to, to), source, offset, width);
        return;
    }
    memmove(to, source->bytes + offset, width);
    downloads_follow(to, source, offset, width, copy->notes_reliance ? task : NULL);
}

static void stage(CopyWork *copy)
{
    Extent extent = copy->extent;
    size_t size = row_count(extent) * extent.width;
    if (downloads_overlap((uintptr_t)copy->from.start, span_of(&copy->from, extent)))
        copy->staged = snapshot_new(size);
    else
        copy->staged_bytes = sim_resize(NULL, size);
    for (size_t row = 0; row < row_count(extent); row++) {
        const uint8_t *from = row_of(&copy->from, extent, row);
        memcpy((copy->staged ? copy->staged->bytes : copy->staged_bytes) + row * extent.width, from,
               extent.width);
        if (copy->staged)
            downloads_annotate(copy->staged, row * extent.width, from, extent.width);
    }
    staged_total += size;
}

void copy_run(Task *task)
{
    CopyWork *copy = &task->work.copy;
    size_t size = row_count(copy->extent) * copy->extent.width;
    if (!copy->from.allocation && !copy->staged && !copy->staged_bytes)
        stage(copy);
    if (is_still_there(task, &copy->from, "reads") && is_still_there(task, &copy->to, "writes")) {
        touch(task, &copy->from, false);
        touch(task, &copy->to, true);
        for (size_t row = 0; row < row_count(copy->extent); row++)
            copy_row(task, row);
    }
    if (!copy->from.allocation)
        staged_total -= size;
    snapshot_free(copy->staged);
    sim_free(copy->staged_bytes);
    copy->staged = NULL;
    copy->staged_bytes = NULL;
    time_pass(size / BYTES_PER_NS);
}

void fill_run(Task *task)
{
    const CopyWork *fill = &task->work.copy;
    if (!is_still_there(task, &fill->to, "writes"))
        return;
    touch(task, &fill->to, true);
    size_t width = fill->extent.width;
    for (size_t row = 0; row < row_count(fill->extent); row++) {
        size_t offset = offset_of(&fill->to, row_of(&fill->to, fill->extent, row));
        uint8_t *bytes = fill->to.allocation->bytes + offset;
        if (fill->value_size == 1)
            memset(bytes, (int)fill->value, width);
        for (size_t at = 0; fill->value_size > 1 && at < width; at += fill->value_size)
            memcpy(bytes + at, &fill->value, fill->value_size);
        memory_define(fill->to.allocation, offset, width);
    }
}

// The pageable side of a copy is the calling thread's own access.
static void access_pageable(const Place *place, Extent extent, bool writes)
{
    for (size_t row = 0; !place->allocation && row < row_count(extent); row++) {
        uintptr_t address = (uintptr_t)row_of(place, extent, row);
        if (watch_bits_in(address, extent.width) & WATCH_CALLBACK)
            ordinary_access(address, extent.width, writes, running->call.caller);
    }
}

// A bad host pointer should crash the program here, at its own call, and not the device later.
static void probe(const Place *place, Extent extent, bool writes)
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
static bool completes(const Work *work, Direction direction, bool is_async)
{
    const Place *to = &work->copy.to, *from = &work->copy.from;
    if (work->kind == WORK_FILL)
        return !is_async && is_on_host(to);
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
    stream_add_ties(stream, &wait.tasks);
    return host_wait(wait);
}

static CudaError take_pageable_source(Stream *stream, CopyWork *copy, bool waits)
{
    if (waits)
        TRY(wait_for_earlier_work(stream));
    while (staged_total > MAX_STAGED_BYTES && tasks_advance() == DEVICE_WORKED) {
        // Let the queue give back what it holds.
    }
    access_pageable(&copy->from, copy->extent, false);
    stage(copy);
    return cudaSuccess;
}

CudaError transfer_submit(Work *work, Direction direction, void *handle, bool is_async)
{
    Stream *stream = NULL;
    Task *task = NULL;
    TRY(stream_find(handle, &stream));
    if (work->kind == WORK_MARK)
        return cudaSuccess;
    TRY(is_async ? capture_check_stream(stream) : capture_forbid_wait(stream));
    CopyWork *copy = &work->copy;
    probe(&copy->from, copy->extent, false);
    probe(&copy->to, copy->extent, true);
    if (stream->capture)
        return stream_submit(stream, work, NULL);
    scheduler_charge((int64_t)(row_count(copy->extent) * copy->extent.width / BYTES_PER_STEP),
                     running->call.caller);
    bool waits = completes(work, direction, is_async);
    bool from_pageable = work->kind == WORK_COPY && !copy->from.allocation;
    if (from_pageable && !waits) // otherwise the task reads it, while the caller is held
        TRY(take_pageable_source(stream, copy, !is_async));
    copy->notes_reliance = is_async && !copy->to.allocation && !is_on_host(&copy->from);
    TRY(stream_submit(stream, work, &task));
    if (!waits)
        return cudaSuccess;
    TRY(host_wait_for_task(task, is_async));
    if (from_pageable)
        access_pageable(&copy->from, copy->extent, false);
    access_pageable(&copy->to, copy->extent, true);
    return cudaSuccess;
}

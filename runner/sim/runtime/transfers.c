#include "sim/runtime/transfers.h"

#include "sim/runtime/allocations.h"
#include "sim/runtime/downloads.h"
#include "sim/runtime/graph_buffers.h"
#include "sim/runtime/measures.h"
#include "sim/runtime/names.h"
#include "sim/runtime/overlap.h"
#include "sim/runtime/pageable.h"
#include "sim/runtime/scheduler.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_NS = 16 };

static size_t staged_total;

size_t row_count(CopyExtent extent)
{
    return extent.height * extent.depth;
}

uint8_t *row_of(const CopyEnd *place, CopyExtent extent, size_t row)
{
    return place->start + row / extent.height * place->slice_pitch + row % extent.height * place->pitch;
}

static size_t offset_of(const CopyEnd *place, const uint8_t *row)
{
    return (uintptr_t)row - place->allocation->address;
}

size_t span_of(const CopyEnd *place, CopyExtent extent)
{
    size_t slices = 0, rows = 0, span = 0;
    bool overflows = __builtin_mul_overflow(extent.depth - 1, place->slice_pitch, &slices) ||
                     __builtin_mul_overflow(extent.height - 1, place->pitch, &rows) ||
                     __builtin_add_overflow(slices, rows, &span) ||
                     __builtin_add_overflow(span, extent.width, &span);
    return overflows ? SIZE_MAX : span;
}

size_t copies_staged_bytes(void)
{
    return staged_total;
}

bool operand_is_still_there(const Task *task, const Allocation *allocation, const char *verb)
{
    if (!allocation || !allocation->freed)
        return true;
    Finding *finding =
        finding_open(KIND_USE_AFTER_FREE, SEVERITY_ERROR, task->work.site, allocation->freed_at);
    if (finding) {
        finding_set_message(finding, "%s in %s %s %s memory that has been freed by then.", task->work.call,
                            stream_name(task->stream), verb, allocation_space(allocation));
        finding_label(finding, task->work.site, "%s it", verb);
        finding_label(finding, allocation->freed_at, "freed here");
        finding_set_buffer(finding, allocation, 0, allocation->size);
        finding->hazard = true;
    }
    return false;
}

static void touch(Task *task, const CopyEnd *place, bool writes)
{
    CopyExtent extent = task->work.copy.extent;
    bool outlives_call = task->work.copy.outlives_call || task->graph_launched_at != NO_SITE;
    for (size_t row = 0; outlives_call && place->start && !place->allocation && row < row_count(extent);
         row++)
        pageable_task_access(task, (uintptr_t)row_of(place, extent, row), extent.width, writes);
    if (!place->allocation)
        return;
    allocation_note_user(place->allocation, task);
    // Nothing can race with the usual final download, which would unpack the whole history of its source.
    bool is_alone = task->work.copy.holds_host && tasks_cannot_race_with(task->agent, task);
    for (size_t row = 0; row < row_count(extent); row++) {
        size_t offset = offset_of(place, row_of(place, extent, row));
        if (!is_alone)
            agent_access(task->agent, place->allocation, offset, extent.width, writes, task->work.site);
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
    downloads_follow(to, source, offset, width);
}

void copy_stage(CopyWork *copy)
{
    CopyExtent extent = copy->extent;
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
    graph_buffers_check(task);
    if (!copy->from.allocation && !copy->staged && !copy->staged_bytes)
        copy_stage(copy);
    if (operand_is_still_there(task, copy->from.allocation, "reads") &&
        operand_is_still_there(task, copy->to.allocation, "writes")) {
        touch(task, &copy->from, false);
        touch(task, &copy->to, true);
        overlap_note_use(task, copy->from.allocation, false);
        overlap_note_use(task, copy->to.allocation, true);
        if (copy->from.allocation && !copy->to.allocation)
            measures_note_download(task, size);
        for (size_t row = 0; row < row_count(copy->extent); row++)
            copy_row(task, row);
    }
    if (!copy->from.allocation)
        staged_total -= size;
    snapshot_free(copy->staged);
    free(copy->staged_bytes);
    copy->staged = NULL;
    copy->staged_bytes = NULL;
    time_pass(size / BYTES_PER_NS);
}

void fill_run(Task *task)
{
    const CopyWork *fill = &task->work.copy;
    if (!operand_is_still_there(task, fill->to.allocation, "writes"))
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

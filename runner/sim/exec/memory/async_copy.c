#include "sim/exec/memory/async_copy.h"

#include "sim/exec/instructions.h"
#include "sim/schedule/schedule.h"

#include <stdlib.h>

static AsyncCopies *copies_of(Warp *warp)
{
    return warp->async_copies ? warp->async_copies : (warp->async_copies = sim_zeroed(sizeof(AsyncCopies)));
}

// Happens-before sees the copy as an access at its issue and another at its completion.
static void emit_accesses(const AsyncCopy *copy, LaneMask lanes, bool completes)
{
    AccessEvent event = {
        .source = step_event_source(&copy->step, lanes),
        .kind = ACCESS_LOAD,
        .allocation = copy->from,
        .offsets = copy->from_offsets,
        .size = copy->source_bytes,
        .completes_copy = completes,
    };
    if (copy->from && !copy->from->freed)
        EMIT(access, &event);
    event.kind = ACCESS_STORE;
    event.allocation = copy->to;
    event.offsets = copy->to_offsets;
    event.size = copy->step.in->size;
    EMIT(access, &event);
}

void offset_bounds(const uint64_t offsets[WARP_SIZE], LaneMask lanes, size_t size, uint64_t *low,
                   uint64_t *high)
{
    *low = UINT64_MAX;
    *high = 0;
    EACH_LANE (lane, lanes) {
        *low = offsets[lane] < *low ? offsets[lane] : *low;
        *high = offsets[lane] + size > *high ? offsets[lane] + size : *high;
    }
}

static void move_data(AsyncCopy *copy, LaneMask lanes)
{
    if (!(lanes &= copy->unmoved))
        return;
    copy->unmoved &= ~lanes;
    Region to = {.kind = REGION_ALLOCATION, .allocation = copy->to},
           from = {.kind = REGION_ALLOCATION, .allocation = copy->from};
    uint32_t source_bytes = copy->from && !copy->from->freed ? copy->source_bytes : 0;
    unsigned piece = source_bytes % 4 ? 1 : 4;
    EACH_LANE (lane, lanes)
        for (unsigned at = 0; at < copy->step.in->size; at += piece) {
            Value value = at < source_bytes
                              ? region_read(&copy->step, &from, lane, copy->from_offsets[lane] + at, piece)
                              : (Value){0};
            device.changes += region_write(&copy->step, &to, lane, copy->to_offsets[lane] + at, piece, value);
        }
    emit_accesses(copy, lanes, true);
}

// `from` is NULL if the lanes read nothing.
static void issue(const AccessBatch *to, const AccessBatch *from, LaneMask lanes, uint32_t source_bytes)
{
    const Step *step = to->step;
    AsyncCopies *copies = copies_of(step->warp);
    AsyncCopy copy = {
        .step = {step->warp, step->frame, step->in, lanes},
        .unmoved = lanes,
        .serial = copies->next_serial++,
        .to = to->region.allocation,
        .from = from ? from->region.allocation : NULL,
    };
    memcpy(copy.to_offsets, to->offsets, sizeof copy.to_offsets);
    offset_bounds(copy.to_offsets, lanes, to->size, &copy.to_low, &copy.to_high);
    if (copy.from) {
        copy.source_bytes = source_bytes;
        memcpy(copy.from_offsets, from->offsets, sizeof copy.from_offsets);
        offset_bounds(copy.from_offsets, lanes, source_bytes, &copy.from_low, &copy.from_high);
    }
    EACH_LANE (lane, lanes)
        copy.groups[lane] = copies->lanes[lane].open_group;
    emit_accesses(&copy, lanes, false);
    EventSource source = step_event_source(step, lanes);
    EMIT(async_copy, &source, true);
    copy.to->copies_in_flight++;
    if (copy.from)
        copy.from->copies_in_flight++;
    if (schedule_ask(CHOICE_COPY_AT_ONCE, false))
        move_data(&copy, lanes);
    *LIST_ADD(copies->in_flight) = copy;
}

// Only the bytes that it reads need to exist.
static void issue_partial(const AccessBatch *to, unsigned lane, uint32_t source_bytes)
{
    const Step *step = to->step;
    uint64_t address = step_source(step, 1)[lane] + step->in->source_offset;
    AccessBatch from;
    bool reads = batch_of_one(&from, step, lane, address + source_bytes - 1, 1, false) &&
                 batch_of_one(&from, step, lane, address, 1, false);
    issue(to, reads ? &from : NULL, 1U << lane, source_bytes);
}

static void issue_into(const AccessBatch *to)
{
    const Step *step = to->step;
    const Instruction *in = step->in;
    Step whole = *step;
    LaneMask empty = 0;
    whole.lanes = to->lanes;
    EACH_LANE (lane, in->sources[2] == NO_OPERAND ? 0 : to->lanes) {
        uint32_t source_bytes = step_source(step, 2)[lane];
        if (source_bytes >= in->size)
            continue;
        whole.lanes &= ~(1U << lane);
        empty |= (LaneMask)!source_bytes << lane;
        if (source_bytes)
            issue_partial(to, lane, source_bytes);
    }
    AccessBatch from;
    batch_begin(&from, &whole, 1, SPACE_GLOBAL, in->source_offset, in->size, false);
    while (batch_next(&from))
        issue(to, &from, from.lanes, in->size);
    if (empty | from.failed)
        issue(to, NULL, empty | from.failed, 0);
}

static void end_flight(AsyncCopy *copy, LaneMask lanes)
{
    if (!(lanes &= copy->step.lanes))
        return;
    EventSource source = step_event_source(&copy->step, lanes);
    EMIT(async_copy, &source, false);
    if ((copy->step.lanes &= ~lanes))
        return;
    copy->to->copies_in_flight--;
    if (copy->from)
        copy->from->copies_in_flight--;
}

static void drop_finished(AsyncCopies *copies)
{
    size_t kept = 0;
    for (size_t i = 0; i < copies->in_flight.count; i++)
        if (copies->in_flight.items[i].step.lanes && kept++ != i)
            copies->in_flight.items[kept - 1] = copies->in_flight.items[i];
    copies->in_flight.count = kept;
}

static void wait_for_groups(const Step *step)
{
    AsyncCopies *copies = copies_of(step->warp);
    EACH_LANE (lane, step->lanes) {
        LaneCopies *own = &copies->lanes[lane];
        if (own->open_group - own->complete_groups > step->in->target)
            own->complete_groups = own->open_group - step->in->target;
        *own = (LaneCopies){own->open_group, own->complete_groups, step_site(step), own->open_group,
                            copies->next_serial};
    }
    for (size_t i = 0; i < copies->in_flight.count; i++) {
        AsyncCopy *copy = &copies->in_flight.items[i];
        LaneMask complete = 0;
        EACH_LANE (lane, copy->step.lanes & step->lanes)
            complete |= (LaneMask)(copy->groups[lane] < copies->lanes[lane].complete_groups) << lane;
        move_data(copy, complete);
        end_flight(copy, complete);
    }
    drop_finished(copies);
}

void async_copies_signal(Warp *warp, unsigned lane, const Allocation *allocation, size_t offset,
                         uint32_t phase)
{
    AsyncCopies *copies = copies_of(warp);
    if (!copies->in_flight.count)
        return;
    for (size_t i = 0; i < copies->in_flight.count; i++)
        move_data(&copies->in_flight.items[i], 1U << lane);
    CopySignal *last = copies->signals.count ? &copies->signals.items[copies->signals.count - 1] : NULL;
    if (last && last->allocation == allocation && last->offset == offset && last->phase == phase &&
        last->serial == copies->next_serial)
        last->lanes |= 1U << lane;
    else
        *LIST_ADD(copies->signals) = (CopySignal){allocation, offset, phase, 1U << lane, copies->next_serial};
}

static void end_signalled_copies(AsyncCopies *copies, const Allocation *allocation, size_t offset,
                                 uint32_t phase)
{
    size_t kept = 0;
    for (size_t s = 0; s < copies->signals.count; s++) {
        CopySignal signal = copies->signals.items[s];
        if (signal.allocation != allocation || signal.offset != offset || signal.phase == phase) {
            copies->signals.items[kept++] = signal;
            continue;
        }
        for (size_t i = 0; i < copies->in_flight.count && copies->in_flight.items[i].serial < signal.serial;
             i++)
            end_flight(&copies->in_flight.items[i], signal.lanes);
        drop_finished(copies);
    }
    copies->signals.count = kept;
}

void async_copies_await(Block *block, const Allocation *allocation, size_t offset, uint32_t phase)
{
    for (Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block; warp++)
        if (warp->async_copies)
            end_signalled_copies(warp->async_copies, allocation, offset, phase);
}

void async_copies_free(Warp *warp)
{
    AsyncCopies *copies = warp->async_copies;
    if (!copies)
        return;
    for (size_t i = 0; i < copies->in_flight.count; i++)
        end_flight(&copies->in_flight.items[i], UINT32_MAX);
    free(copies->in_flight.items);
    free(copies->signals.items);
    free(copies);
    warp->async_copies = NULL;
}

void exec_async_copy(const Step *step)
{
    const Instruction *in = step->in;
    if (in->op == OP_ASYNC_WAIT) {
        wait_for_groups(step);
    } else if (in->op == OP_ASYNC_COMMIT) {
        EACH_LANE (lane, step->lanes)
            copies_of(step->warp)->lanes[lane].open_group++;
    } else {
        AccessBatch to;
        require_defined(step, in->sources[2], "it is used as the size of a copy");
        batch_begin(&to, step, 0, SPACE_SHARED, in->offset, in->size, true);
        while (batch_next(&to))
            issue_into(&to);
    }
}

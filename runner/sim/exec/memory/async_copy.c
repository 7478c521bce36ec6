// cp.async. A copy is outside its thread's program order until the thread waits for it, so it counts as
// accessing memory both when it begins and when it ends, and its destination is undefined in between.
#include "sim/exec/access.h"
#include "sim/exec/instructions.h"

typedef struct {
    Step step;
    uint64_t to, from;
    uint32_t source_bytes, group;
} AsyncCopy;

typedef struct AsyncCopies {
    uint32_t open_group[WARP_SIZE];
    size_t count, room;
    AsyncCopy pending[];
} AsyncCopies;

static AsyncCopies *copies_with_room(Warp *warp)
{
    if (!warp->async_copies)
        warp->async_copies = sim_zeroed(sizeof(AsyncCopies));
    AsyncCopies *copies = warp->async_copies;
    if (copies->count == copies->room) {
        copies->room = copies->room * 2 + WARP_SIZE;
        warp->async_copies = sim_resize(copies, sizeof *copies + copies->room * sizeof(AsyncCopy));
    }
    return warp->async_copies;
}

static void transfer(const AsyncCopy *copy, bool is_done)
{
    const Step *step = &copy->step;
    unsigned lane = __builtin_ctz(step->lanes), size = step->in->size;
    AccessBatch to, from;
    if (!batch_of_one(&to, step, lane, copy->to, size, true))
        return;
    for (unsigned at = 0, piece = copy->source_bytes % 4 ? 1 : 4; at < size; at += piece) {
        Value value = {0};
        if (at < copy->source_bytes && batch_of_one(&from, step, lane, copy->from + at, piece, false)) {
            batch_emit_plain(&from, 0);
            value = region_read(step, &from.region, lane, from.offsets[lane], piece);
        }
        if (!is_done)
            value = (Value){0, UINT64_MAX, step_site(step)};
        device.changes += region_write(step, &to.region, lane, to.offsets[lane] + at, piece, value);
    }
    batch_emit_plain(&to, 0);
    if (to.region.allocation)
        memory_note_unwritten(step_site(step), to.region.allocation, to.offsets[lane], size);
}

static void begin_copies(const Step *step)
{
    const Instruction *in = step->in;
    AccessBatch to;
    batch_begin(&to, step, 0, SPACE_SHARED, in->offset, in->size, true);
    EACH_LANE (lane, to.left & ~require_defined(step, in->sources[1], "it is used as an address")) {
        AsyncCopies *copies = copies_with_room(step->warp);
        AsyncCopy *copy = &copies->pending[copies->count++];
        *copy = (AsyncCopy){
            .step = {step->warp, step->frame, in, 1U << lane},
            .to = to.addresses[lane],
            .from = step_source(step, 1)[lane] + in->source_offset,
            .source_bytes = in->sources[2] == NO_OPERAND ? in->size : (uint32_t)step_source(step, 2)[lane],
            .group = copies->open_group[lane],
        };
        transfer(copy, false);
    }
}

// Ends the lanes' copies but for the open group and the `spared` newest committed ones; -1 spares none at
// all.
static void end_copies(Warp *warp, LaneMask lanes, int64_t spared)
{
    AsyncCopies *copies = warp->async_copies;
    size_t kept = 0;
    for (size_t i = 0; copies && i < copies->count; i++) {
        const AsyncCopy *copy = &copies->pending[i];
        int64_t age = copies->open_group[__builtin_ctz(copy->step.lanes)] - copy->group;
        if (copy->step.lanes & lanes && age > spared)
            transfer(copy, true);
        else
            copies->pending[kept++] = *copy;
    }
    if (copies)
        copies->count = kept;
}

void async_copies_finish(Warp *warp, LaneMask lanes)
{
    end_copies(warp, lanes, -1);
}

void exec_async_copy(const Step *step)
{
    if (step->in->op == OP_ASYNC_COPY)
        begin_copies(step);
    else if (step->in->op == OP_ASYNC_WAIT)
        end_copies(step->warp, step->lanes, step->in->target);
    else
        EACH_LANE (lane, step->lanes)
            copies_with_room(step->warp)->open_group[lane]++;
}

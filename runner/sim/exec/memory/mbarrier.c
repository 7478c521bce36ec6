#include "sim/exec/memory/mbarrier.h"

#include "sim/exec/cluster/cluster.h"
#include "sim/exec/instructions.h"
#include "sim/exec/memory/async_copy.h"

#include <stdio.h>

// What an instruction does to the counts of the current phase.
typedef struct {
    uint32_t arrivals, drops;
    int64_t bytes;
} Change;

static bool is_test(MbarrierMode mode)
{
    return mode == MBARRIER_TEST || mode == MBARRIER_TEST_PARITY;
}

static Change change_of(const Step *step, unsigned lane)
{
    const Instruction *in = step->in;
    uint32_t count = in->sources[1] == NO_OPERAND ? 1 : step_source(step, 1)[lane],
             bytes = in->sources[2] == NO_OPERAND ? 0 : step_source(step, 2)[lane];
    switch (in->mode) {
    case MBARRIER_ARRIVE:
    case MBARRIER_ASYNC_ARRIVE_NOINC:
        return (Change){count, 0, bytes};
    case MBARRIER_ARRIVE_DROP:
        return (Change){count, count, bytes};
    case MBARRIER_COMPLETE_BYTES:
        return (Change){.bytes = -(int64_t)bytes};
    default:
        return (Change){.bytes = bytes};
    }
}

static void report_count(const Step *step, const char *what, int64_t number, int64_t limit)
{
    launch_crash(
        step, ERROR_TRAP, "uses the barrier", "An mbarrier is given a count that it cannot hold.",
        (Cause){CAUSE_MBARRIER_COUNT_OUT_OF_RANGE, .detail = what, .number = number, .limit = limit});
}

static void report_surplus_arrival(const AccessBatch *batch, unsigned lane, Mbarrier barrier,
                                   uint32_t arrivals)
{
    const Step *step = batch->step;
    char name[200], message[400];
    memory_spell_element(batch->region.allocation, (int64_t)batch->offsets[lane], sizeof barrier, name,
                         sizeof name);
    snprintf(message, sizeof message,
             "In a kernel, %s arrives at the barrier %s, whose phase expects %s arrivals.",
             thread_name(step->warp, 1U << lane).text, name, barrier.pending ? "fewer" : "no more");
    Cause cause = barrier.pending || !barrier.pending_bytes
                      ? (Cause){CAUSE_MBARRIER_COUNT_OUT_OF_RANGE, .detail = "more arrivals in this phase",
                                .number = arrivals, .limit = barrier.pending}
                      : (Cause){CAUSE_MBARRIER_ARRIVAL_TOO_EARLY, .what = name};
    launch_crash(&(Step){step->warp, step->frame, step->in, 1U << lane}, ERROR_TRAP, "arrives", message,
                 cause);
}

static Mbarrier changed(const AccessBatch *batch, unsigned lane, Mbarrier barrier, Change change)
{
    const Step *step = batch->step;
    int64_t bytes = barrier.pending_bytes + change.bytes;
    if (change.arrivals > barrier.pending)
        return report_surplus_arrival(batch, lane, barrier, change.arrivals), barrier;
    if (bytes > MOST_MBARRIER_COUNT || bytes < -MOST_MBARRIER_COUNT)
        return report_count(step, "bytes", bytes < 0 ? -bytes : bytes, MOST_MBARRIER_COUNT), barrier;
    barrier.expected -= change.drops;
    barrier.pending -= change.arrivals;
    barrier.pending_bytes = bytes;
    if ((change.arrivals || change.bytes) && !barrier.pending && !bytes) {
        barrier.pending = barrier.expected;
        barrier.phase++;
    }
    return barrier;
}

// False if it was never initialised, which is reported.
static bool read_mbarrier(const AccessBatch *batch, unsigned lane, Mbarrier *barrier)
{
    Value old = region_read(batch->step, &batch->region, lane, batch->offsets[lane], sizeof *barrier);
    if (old.undefined)
        report_undefined(batch->step, old.origin, "it is used as a barrier");
    barrier->bits = old.bits;
    return !old.undefined;
}

// Completes the event and emits it. True if the object changes.
static bool store_mbarrier(const AccessBatch *batch, unsigned lane, Mbarrier before, Mbarrier after,
                           MbarrierEvent event)
{
    event.source = step_event_source(batch->step, 1U << lane);
    event.allocation = batch->region.allocation;
    event.offset = batch->offsets[lane];
    event.expected_arrivals = after.expected;
    event.pending_arrivals = after.pending;
    event.completes_phase = after.phase != before.phase;
    bool changes = after.bits != before.bits;
    if (changes)
        region_write(batch->step, &batch->region, lane, event.offset, sizeof after,
                     (Value){.bits = after.bits});
    device.changes += changes;
    EMIT(mbarrier, &event);
    return changes;
}

void mbarrier_complete_bytes(const AccessBatch *batch, unsigned lane, uint32_t bytes, AsyncId id)
{
    Mbarrier before;
    bool is_valid = read_mbarrier(batch, lane, &before);
    store_mbarrier(batch, lane, before,
                   is_valid ? changed(batch, lane, before, (Change){.bytes = -(int64_t)bytes}) : before,
                   (MbarrierEvent){.completes = id});
}

// A test whose result steers nothing might as well have failed.
static void test(const AccessBatch *batch, unsigned lane, Mbarrier barrier)
{
    const Step *step = batch->step;
    uint64_t operand = step_source(step, 1)[lane];
    uint64_t phase = step->in->mode == MBARRIER_TEST ? (Mbarrier){.bits = operand}.phase : operand;
    bool is_complete = (phase ^ barrier.phase) & 1, succeeds = is_complete && site_flow(step_site(step));
    if (succeeds)
        async_copies_await(step->warp->block, batch->region.allocation, batch->offsets[lane], barrier.phase);
    if (succeeds && step->warp->block->peers)
        peers_note_observed(step, batch->region.allocation, batch->offsets[lane]);
    register_write(step->warp, step->frame, step->in->results[0], lane, (Value){.bits = is_complete});
    store_mbarrier(
        batch, lane, barrier, barrier,
        (MbarrierEvent){.test_succeeds = succeeds, .is_relaxed = step->in->order == ORDER_RELAXED});
}

// Adds what the lane read to the hash `seen`. True if it changed the object.
static bool use_mbarrier(const AccessBatch *batch, unsigned lane, uint64_t *seen)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    Mbarrier before;
    bool is_valid = read_mbarrier(batch, lane, &before);
    *seen += hash_mix(lane, before.bits);
    if (is_test(in->mode))
        return test(batch, lane, before), false;
    if (in->mode == MBARRIER_ASYNC_ARRIVE || in->mode == MBARRIER_ASYNC_ARRIVE_NOINC)
        async_copies_signal(step->warp, lane, batch->region.allocation, batch->offsets[lane], before.phase);
    Mbarrier after = is_valid ? changed(batch, lane, before, change_of(step, lane)) : before;
    register_write(step->warp, step->frame, in->results[0], lane, (Value){.bits = before.bits});
    return store_mbarrier(batch, lane, before, after,
                          (MbarrierEvent){.arrives = true, .is_relaxed = in->order == ORDER_RELAXED});
}

static void set_up_mbarriers(const AccessBatch *batch)
{
    const Step *step = batch->step;
    EACH_LANE (lane, batch->lanes) {
        Value value = {0, UINT64_MAX, NO_SITE};
        if (step->in->mode == MBARRIER_INIT) {
            uint32_t count = step_source(step, 1)[lane];
            if (count > MOST_MBARRIER_COUNT)
                report_count(step, "arrivals", count, MOST_MBARRIER_COUNT);
            value = (Value){(Mbarrier){.pending = count, .expected = count}.bits, 0, NO_SITE};
        }
        device.changes +=
            region_write(step, &batch->region, lane, batch->offsets[lane], sizeof(Mbarrier), value);
    }
    // cuda::pipeline lets one lane invalidate for its warp, with no order before it.
    if (step->in->mode == MBARRIER_INIT)
        batch_emit_plain(batch, 0);
}

bool exec_mbarrier(const Step *step)
{
    const Instruction *in = step->in;
    if (in->mode == MBARRIER_PENDING_COUNT) {
        EACH_LANE (lane, step->lanes)
            register_write(step->warp, step->frame, in->results[0], lane,
                           (Value){(Mbarrier){.bits = step_source(step, 1)[lane]}.pending, 0, NO_SITE});
        return false;
    }
    require_defined(step, in->sources[1], "it is given to a barrier");
    require_defined(step, in->sources[2], "it is given to a barrier");
    AccessBatch batch;
    bool yields = false;
    batch_begin(&batch, step, 0, in->space, in->offset, sizeof(Mbarrier), true);
    while (batch_next(&batch)) {
        if (!batch.region.allocation || in->mode == MBARRIER_INIT || in->mode == MBARRIER_INVALIDATE) {
            set_up_mbarriers(&batch);
            continue;
        }
        uint64_t seen = 0;
        LaneMask changing = 0;
        EACH_LANE (lane, batch.lanes)
            changing |= (LaneMask)use_mbarrier(&batch, lane, &seen) << lane;
        yields |= after_strong_access(&batch, seen, changing);
    }
    return yields;
}

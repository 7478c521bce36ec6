// The mbarrier objects behind cuda::barrier.
#include "sim/exec/access.h"
#include "sim/exec/instructions.h"
#include "sim/exec/memory/async_copy.h"

// The object is opaque, so its layout is ours.
typedef union {
    struct {
        uint64_t pending : 21, expected : 21, phase : 22;
    };
    uint64_t bits;
} Mbarrier;

static void arrive(Mbarrier *barrier, uint32_t count, bool drops)
{
    if (drops)
        barrier->expected -= count;
    barrier->pending -= count;
    if (!barrier->pending) {
        barrier->pending = barrier->expected;
        barrier->phase++;
    }
}

static bool is_test(MbarrierMode mode)
{
    return mode == MBARRIER_TEST || mode == MBARRIER_TEST_PARITY;
}

// Gives the instruction's result.
static uint64_t operate(MbarrierMode mode, Mbarrier *barrier, uint64_t operand)
{
    Mbarrier before = *barrier;
    if (is_test(mode)) {
        uint64_t phase = mode == MBARRIER_TEST ? (Mbarrier){.bits = operand}.phase : operand;
        return (phase ^ barrier->phase) & 1;
    }
    if (mode != MBARRIER_ASYNC_ARRIVE)
        arrive(barrier, operand, mode == MBARRIER_ARRIVE_DROP);
    return before.bits;
}

// Adds what the lane read to the hash `seen`. True if it changed the object.
static bool use_mbarrier(const AccessBatch *batch, unsigned lane, uint64_t *seen)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    size_t offset = batch->offsets[lane];
    uint64_t operand = in->sources[1] == NO_OPERAND ? 1 : step_source(step, 1)[lane];
    Value old = region_read(step, &batch->region, lane, offset, sizeof(Mbarrier));
    if (old.undefined)
        report_undefined(step, old.origin, "it is used as a barrier");
    Mbarrier barrier = {.bits = old.bits};
    if (in->mode == MBARRIER_ASYNC_ARRIVE || in->mode == MBARRIER_ASYNC_ARRIVE_NOINC)
        async_copies_signal(step->warp, lane, batch->region.allocation, offset, barrier.phase);
    uint64_t result = operate(in->mode, &barrier, operand);
    if (is_test(in->mode) && result)
        async_copies_await(step->warp->block, batch->region.allocation, offset, barrier.phase);
    register_write(step->warp, step->frame, in->results[0], lane, (Value){result, 0, NO_SITE});
    bool changes =
        region_write(step, &batch->region, lane, offset, sizeof barrier, (Value){barrier.bits, 0, NO_SITE});
    *seen += hash_mix(lane, old.bits);
    MbarrierEvent event = {
        .source = step_event_source(step, 1U << lane),
        .allocation = batch->region.allocation,
        .offset = offset,
        .expected_arrivals = barrier.expected,
        .pending_arrivals = barrier.pending,
        .arrives = !is_test(in->mode),
        .completes_phase = barrier.phase != (Mbarrier){.bits = old.bits}.phase,
        .test_succeeds = is_test(in->mode) && result,
    };
    EMIT(mbarrier, &event);
    return changes;
}

static void set_up_mbarriers(const AccessBatch *batch)
{
    const Step *step = batch->step;
    EACH_LANE (lane, batch->lanes) {
        Value value = {0, UINT64_MAX, NO_SITE};
        if (step->in->mode == MBARRIER_INIT) {
            uint32_t count = step_source(step, 1)[lane];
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
        device.changes += changing != 0;
        yields |= after_strong_access(&batch, seen, changing);
    }
    return yields;
}

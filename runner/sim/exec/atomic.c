// Read-modify-writes, and the mbarrier objects behind cuda::barrier.
#include "sim/alu/alu.h"
#include "sim/exec/access.h"

// Lanes take their turns in the schedule's order.
static unsigned next_turn(LaneMask left)
{
    if (settings.schedule == SCHEDULE_REVERSED)
        return 31 - __builtin_clz(left);
    LaneMask later =
        settings.schedule > SCHEDULE_FIRST_DRAWN ? left & UINT32_MAX << settings_draw(WARP_SIZE) : 0;
    return __builtin_ctz(later ? later : left);
}

static Value source_value(const Step *step, unsigned index, unsigned lane)
{
    Operand source = step->in->sources[index];
    Value value = source == NO_OPERAND ? (Value){0} : register_read(step->warp, step->frame, source, lane);
    value.undefined &= size_mask(step->in->size);
    return value;
}

static Value combined(const Instruction *in, bool is_shared, Value old, Value b, Value c)
{
    Value result = {(is_shared ? alu_shared_atomic : alu_atomic)(in, old.bits, b.bits, c.bits) &
                        size_mask(in->size),
                    0, NO_SITE};
    if (alu_atomic_is_exchange(in))
        return (Value){result.bits, b.undefined, b.origin};
    // A swap on a word that holds the field beside undefined bytes keeps each as it was.
    if (alu_atomic_is_compare_and_swap(in) && b.undefined == old.undefined)
        return result.bits == c.bits ? (Value){result.bits, c.undefined, c.origin} : old;
    const Value *spoiler = old.undefined ? &old : b.undefined ? &b : c.undefined ? &c : NULL;
    return spoiler ? (Value){result.bits, size_mask(in->size), spoiler->origin} : result;
}

typedef struct {
    uint64_t seen;
    LaneMask changing;
} Effect;

static void update(const Batch *batch, unsigned lane, SiteId site, Effect *effect)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    size_t offset = batch->offsets[lane];
    Value old = region_read(step, &batch->region, lane, offset, in->size), b = source_value(step, 1, lane);
    Allocation *allocation = batch->region.allocation;
    Value stored =
        combined(in, allocation && allocation->kind == MEMORY_SHARED, old, b, source_value(step, 2, lane));
    bool writes = !alu_atomic_is_compare_and_swap(in) || old.bits == (b.bits & size_mask(in->size));
    bool changes = region_write(step, &batch->region, lane, offset, in->size, stored);
    register_write(step->warp, step->frame, in->results[0], lane, old);
    if (!allocation)
        return;
    if (alu_atomic_is_compare_and_swap(in))
        guesses_note_swap(batch, lane, b.bits & size_mask(in->size));
    effect->seen += hash_mix(offset + lane, old.bits);
    effect->changing |= (LaneMask)changes << lane;
    if (changes && allocation->kind != MEMORY_SHARED)
        tally_atomic_word(allocation->address + offset);
    Access access = {
        allocation, site, in->size, writes, changes ? 0 : UINT32_MAX, in->results[0] == NO_OPERAND};
    offset = narrow_access(step, lane, offset, &access);
    check_strong(step->warp->checked, &access, 1U << lane, offset, true, in->order, in->scope);
}

// Lanes that wait for a lock all fail to swap one word, and can fail together. False if they would not.
static bool fail_together(const Batch *batch, LaneMask lanes, SiteId site, Effect *effect)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    unsigned first = __builtin_ctz(lanes);
    size_t offset = batch->offsets[first];
    if (!alu_atomic_is_compare_and_swap(in) || !batch->region.allocation || step->warp->undefined_registers ||
        step->frame->narrow_atomic)
        return false;
    Value old = region_read(step, &batch->region, first, offset, in->size);
    const uint64_t *expected = step_source(step, 1);
    EACH_LANE (lane, lanes)
        if (old.undefined || batch->offsets[lane] != offset ||
            (expected[lane] & size_mask(in->size)) == old.bits)
            return false;
    EACH_LANE (lane, step->warp->guesses ? lanes : 0)
        guesses_note_swap(batch, lane, expected[lane] & size_mask(in->size));
    EACH_LANE (lane, lanes)
        effect->seen += hash_mix(offset + lane, old.bits);
    if (in->results[0] != NO_OPERAND)
        register_fill_uniform(&(Step){step->warp, step->frame, in, lanes}, old.bits);
    Access access = {batch->region.allocation,    site, in->size, false, UINT32_MAX,
                     in->results[0] == NO_OPERAND};
    check_strong(step->warp->checked, &access, lanes, offset, true, in->order, in->scope);
    return true;
}

static bool finish_batch(const Batch *batch, const Effect *effect)
{
    if (!batch->region.allocation)
        return false;
    device.changes += effect->changing != 0;
    batch_tally(batch, step_launch(batch->step)->tally.atomics, effect->changing);
    tally_accesses(batch->step->warp, effect->changing);
    return after_strong_access(batch, effect->seen, effect->changing);
}

bool exec_atomic(const Step *step)
{
    const Instruction *in = step->in;
    SiteId site = step_site(step);
    Batch batch;
    bool yields = false;
    batch_begin(&batch, step, 0, in->space, in->offset, in->size, true);
    while (batch_next(&batch)) {
        Effect effect = {0};
        for (LaneMask left = batch.lanes; left && !fail_together(&batch, left, site, &effect);) {
            unsigned lane = next_turn(left);
            left &= ~(1U << lane);
            update(&batch, lane, site, &effect);
        }
        yields |= finish_batch(&batch, &effect);
    }
    EACH_LANE (lane, batch.failed)
        register_write(step->warp, step->frame, in->results[0], lane, (Value){0});
    return yields;
}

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

static void use_mbarrier(const Batch *batch, unsigned lane, Effect *effect)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    size_t offset = batch->offsets[lane];
    uint64_t operand = in->sources[1] == NO_OPERAND ? 1 : step_source(step, 1)[lane];
    Value old = region_read(step, &batch->region, lane, offset, sizeof(Mbarrier));
    if (old.undefined)
        report_undefined(step, old.origin, "it is used as a barrier");
    Mbarrier barrier = {.bits = old.bits};
    uint64_t result = operate(in->mode, &barrier, operand);
    register_write(step->warp, step->frame, in->results[0], lane, (Value){result, 0, NO_SITE});
    bool changes =
        region_write(step, &batch->region, lane, offset, sizeof barrier, (Value){barrier.bits, 0, NO_SITE});
    effect->seen += hash_mix(lane, old.bits);
    effect->changing |= (LaneMask)changes << lane;

    bool arrives = !is_test(in->mode);
    Access access = {batch->region.allocation, step_site(step), sizeof barrier, arrives, 0, true};
    uint64_t address = access.allocation->address + offset;
    CheckedWarp *checked = step->warp->checked;
    if (!arrives && result)
        check_phase_awaited(checked, lane, address);
    check_strong(checked, &access, 1U << lane, offset, true, arrives ? ORDER_RELEASE : ORDER_RELAXED,
                 SCOPE_CTA);
    if (barrier.phase != (Mbarrier){.bits = old.bits}.phase) {
        check_phase_completes(checked->block, address);
        step->warp->block->barriers_passed += barrier.expected > WARP_SIZE;
    }
}

static void set_up_mbarriers(const Batch *batch)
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
        batch_check_plain(batch, 0);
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
    if (in->mode == MBARRIER_ASYNC_ARRIVE || in->mode == MBARRIER_ASYNC_ARRIVE_NOINC)
        async_copies_finish(step->warp, step->lanes);
    Batch batch;
    bool yields = false;
    batch_begin(&batch, step, 0, in->space, in->offset, sizeof(Mbarrier), true);
    while (batch_next(&batch)) {
        if (!batch.region.allocation || in->mode == MBARRIER_INIT || in->mode == MBARRIER_INVALIDATE) {
            set_up_mbarriers(&batch);
            continue;
        }
        Effect effect = {0};
        EACH_LANE (lane, batch.lanes)
            use_mbarrier(&batch, lane, &effect);
        device.changes += effect.changing != 0;
        step_launch(step)->stillness.has_loaded = true;
        yields |= after_strong_access(&batch, effect.seen, effect.changing);
    }
    return yields;
}

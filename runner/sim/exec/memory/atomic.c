// Atomic read-modify-writes.
#include "sim/alu/alu.h"
#include "sim/alu/alu_operation.h"
#include "sim/exec/access.h"
#include "sim/exec/instructions.h"
#include "sim/exec/memory/cas_seeds.h"
#include "sim/exec/order/polling.h"
#include "sim/report/undefined_use.h"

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
    const Value *tainting = old.undefined ? &old : b.undefined ? &b : c.undefined ? &c : NULL;
    return tainting ? (Value){result.bits, size_mask(in->size), tainting->origin} : result;
}

typedef struct {
    uint64_t seen; // by the lanes that changed nothing
    LaneMask changing;
} Effect;

static void emit_update(const AccessBatch *batch, AccessKind kind, LaneMask lanes, LaneMask changing)
{
    AccessEvent event = batch_event(batch);
    event.source.lanes = lanes;
    event.kind = kind;
    event.unchanged = ~changing;
    event.returns_nothing = batch->step->in->results[0] == NO_OPERAND;
    emit_strong_access(batch->step, &event);
}

static void update(const AccessBatch *batch, unsigned lane, Effect *effect)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    size_t offset = batch->offsets[lane];
    Value old = region_read(step, &batch->region, lane, offset, in->size), b = source_value(step, 1, lane);
    Allocation *allocation = batch->region.allocation;
    Value stored =
        combined(in, allocation && allocation->kind == MEMORY_SHARED, old, b, source_value(step, 2, lane));
    if (UNLIKELY(old.undefined) && !alu_atomic_is_exchange(in) && !alu_atomic_is_compare_and_swap(in))
        undefined_note_arithmetic(old.origin);
    bool writes = !alu_atomic_is_compare_and_swap(in) || old.bits == (b.bits & size_mask(in->size));
    bool changes = region_write(step, &batch->region, lane, offset, in->size, stored);
    register_write(step->warp, step->frame, in->results[0], lane, old);
    if (!allocation)
        return;
    if (alu_atomic_is_compare_and_swap(in))
        cas_seeds_note_swap(batch, lane, b.bits & size_mask(in->size));
    effect->seen += changes ? 0 : hash_mix(offset + lane, old.bits);
    effect->changing |= (LaneMask)changes << lane;
    emit_update(batch, writes ? ACCESS_UPDATE : ACCESS_FAILED_CAS, 1U << lane, effect->changing);
}

// Lanes that wait for a lock all fail to swap one word, and can fail together. False if they would not.
static bool fail_together(const AccessBatch *batch, LaneMask lanes, Effect *effect)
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
    EACH_LANE (lane, step->warp->cas_seeds ? lanes : 0)
        cas_seeds_note_swap(batch, lane, expected[lane] & size_mask(in->size));
    EACH_LANE (lane, lanes)
        effect->seen += hash_mix(offset + lane, old.bits);
    if (in->results[0] != NO_OPERAND)
        register_fill_uniform(&(Step){step->warp, step->frame, in, lanes}, old.bits);
    emit_update(batch, ACCESS_FAILED_CAS, lanes, 0);
    return true;
}

ALWAYS_INLINE LaneMask update_words(const AccessBatch *batch, uint64_t *seen, bool adds)
{
    const Allocation *allocation = batch->region.allocation;
    const uint64_t *operands = step_source(batch->step, 1);
    LaneMask changing = 0;
    EACH_LANE (lane, batch->lanes) {
        uint32_t old;
        memcpy(&old, allocation->bytes + batch->offsets[lane], sizeof old);
        uint32_t stored = adds ? old + operands[lane] : alu_atomic(batch->step->in, old, operands[lane], 0);
        memcpy(allocation->bytes + batch->offsets[lane], &stored, sizeof stored);
        *allocation_origin(allocation, batch->offsets[lane]) = ORIGIN_KERNEL;
        *seen += stored != old ? 0 : hash_mix(batch->offsets[lane] + lane, old);
        changing |= (LaneMask)(stored != old) << lane;
    }
    return changing;
}

// Integer updates whose results nobody uses give the same in any order of the lanes, and so are one event.
// False if these are not such.
static bool update_together(const AccessBatch *batch, Effect *effect)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    const Allocation *allocation = batch->region.allocation;
    if (!allocation || in->size != 4 || in->order != ORDER_RELAXED || in->mode == ALU_INCREMENT ||
        in->mode == ALU_DECREMENT || alu_atomic_rounds(in) || alu_atomic_is_exchange(in) ||
        alu_atomic_is_compare_and_swap(in) || step->warp->undefined_registers || step->warp->stepped ||
        site_flow(step_site(step)))
        return false;
    uint32_t all_defined = UINT32_MAX, defined;
    EACH_LANE (lane, batch->lanes) {
        memcpy(&defined, allocation->defined + batch->offsets[lane], sizeof defined);
        all_defined &= defined;
    }
    if (all_defined != UINT32_MAX)
        return false;
    effect->changing = in->mode == ALU_ADD ? update_words(batch, &effect->seen, true)
                                           : update_words(batch, &effect->seen, false);
    emit_update(batch, ACCESS_UPDATE, batch->lanes, effect->changing);
    return true;
}

static bool finish_batch(const AccessBatch *batch, const Effect *effect)
{
    if (!batch->region.allocation)
        return false;
    device.changes += effect->changing != 0;
    return after_strong_access(batch, effect->seen, effect->changing);
}

bool exec_atomic(const Step *step)
{
    const Instruction *in = step->in;
    AccessBatch batch;
    bool yields = false;
    batch_begin(&batch, step, 0, in->space, in->offset, in->size, true);
    while (batch_next(&batch)) {
        Effect effect = {0};
        for (LaneMask left = update_together(&batch, &effect) ? 0 : batch.lanes;
             left && !fail_together(&batch, left, &effect);) {
            unsigned lane = choose_lane(left);
            left &= ~(1U << lane);
            update(&batch, lane, &effect);
        }
        yields |= finish_batch(&batch, &effect);
    }
    EACH_LANE (lane, batch.failed)
        register_write(step->warp, step->frame, in->results[0], lane, (Value){0});
    return yields;
}

// Loads and stores. The common ones, plain and of defined values, have loops of their own.
#include "sim/exec/access.h"
#include "sim/exec/instructions.h"
#include "sim/exec/memory/cas_seeds.h"

static uint64_t extend(const Instruction *in, uint64_t bits)
{
    unsigned spare = 64 - 8 * in->size;
    return in->is_signed ? (uint64_t)((int64_t)(bits << spare) >> spare) & size_mask(in->result_size) : bits;
}

// Gives the lanes that found undefined bits.
ALWAYS_INLINE LaneMask gather(uint64_t *restrict to, const AccessBatch *batch, size_t skip, unsigned size)
{
    const uint8_t *bytes = batch->region.allocation->bytes + skip,
                  *defined = batch->region.allocation->defined + skip;
    uint64_t all_defined = size_mask(size);
    EACH_LANE (lane, batch->lanes) {
        uint64_t bits = 0, known = 0;
        memcpy(&bits, bytes + batch->offsets[lane], size);
        memcpy(&known, defined + batch->offsets[lane], size);
        to[lane] = bits;
        all_defined &= known;
    }
    return all_defined == size_mask(size) ? 0 : batch->lanes;
}

typedef uint32_t Words __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint32_t FourWords __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t FourLanes __attribute__((vector_size(32), may_alias));

// Whether each half-warp has one run of words, or one word if `or_one_word`.
static bool has_word_rows(const AccessBatch *batch, bool or_one_word)
{
    uint64_t step = batch->offsets[1] - batch->offsets[0];
    return batch->is_regular && batch->size == 4 && batch->step->in->size == 4 &&
           (step == 4 || (or_one_word && !step));
}

// False if it found undefined bits.
WIDE_VECTORS static bool gather_word_rows(uint64_t *restrict to, const Allocation *allocation,
                                          const uint64_t *offsets)
{
    const uint8_t *bytes = allocation->bytes, *defined = allocation->defined;
    FourWords known = ~(FourWords){0};
    bool is_one_word = offsets[1] == offsets[0];
#pragma GCC unroll 2
    for (unsigned half = 0; half < WARP_SIZE; half += WARP_SIZE / 2) {
        uint64_t offset = offsets[half];
        FourLanes *lanes = (FourLanes *)(to + half);
        if (is_one_word) {
            uint32_t word, word_known;
            memcpy(&word, bytes + offset, 4);
            memcpy(&word_known, defined + offset, 4);
            known &= word_known;
            lanes[0] = lanes[1] = lanes[2] = lanes[3] = (FourLanes){0} + word;
            continue;
        }
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            known &= ((const FourWords *)(defined + offset))[i];
            lanes[i] = __builtin_convertvector(((const FourWords *)(bytes + offset))[i], FourLanes);
        }
    }
    return (known[0] & known[1] & known[2] & known[3]) == UINT32_MAX;
}

ALWAYS_INLINE LaneMask gather_local(uint64_t *restrict to, const AccessBatch *batch, size_t skip,
                                    unsigned size)
{
    const LocalRow *rows = batch->step->warp->local + batch->region.local_base;
    uint64_t undefined = 0;
    EACH_LANE (lane, batch->lanes) {
        size_t offset = batch->offsets[lane] + skip;
        to[lane] = rows[offset / 8].bits[lane] >> offset % 8 * 8 & size_mask(size);
        undefined |= rows[offset / 8].undefined.bits[lane] >> offset % 8 * 8;
    }
    return undefined & size_mask(size) ? batch->lanes : 0;
}

static void load_element(const AccessBatch *batch, unsigned element)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    Operand result = in->results[element];
    if (result < 0)
        return;
    size_t skip = (size_t)element * in->size;
    uint64_t *to = step->warp->registers[step->frame->register_base + result].lane;
    LaneMask slow = batch->lanes;
    if (has_word_rows(batch, true))
        slow = gather_word_rows(to, batch->region.allocation, batch->offsets) ? 0 : slow;
    else if (batch->region.kind == REGION_ALLOCATION)
        slow = in->size == 4   ? gather(to, batch, skip, 4)
               : in->size == 8 ? gather(to, batch, skip, 8)
               : in->size == 2 ? gather(to, batch, skip, 2)
                               : gather(to, batch, skip, 1);
    else if (batch->region.kind == REGION_LOCAL)
        slow = gather_local(to, batch, skip, in->size);
    if (step->warp->undefined_registers)
        register_define(step->warp, step->frame, result, batch->lanes);
    EACH_LANE (lane, in->is_signed && in->result_size > in->size ? batch->lanes & ~slow : 0)
        to[lane] = extend(in, to[lane]);
    EACH_LANE (lane, slow) {
        Value value = region_read(step, &batch->region, lane, batch->offsets[lane] + skip, in->size);
        register_write(step->warp, step->frame, result, lane,
                       (Value){extend(in, value.bits), extend(in, value.undefined), value.origin});
    }
}

// Nearly every kernel begins with these.
static bool load_fixed_parameter(const Step *step)
{
    const Instruction *in = step->in;
    const Launch *launch = step_launch(step);
    if (in->space != SPACE_PARAM || in->sources[0] >= 0 || in->count != 1)
        return false;
    uint64_t offset = step_source(step, 0)[0] + in->offset, bits = 0,
             size = launch->request.kernel->parameter_bytes;
    if (offset > size || in->size > size - offset)
        return false;
    memcpy(&bits, launch->parameters + offset, in->size);
    register_fill_uniform(step, extend(in, bits));
    return true;
}

static bool is_strong(const AccessBatch *batch)
{
    return batch->step->in->order != ORDER_WEAK && batch->region.kind == REGION_ALLOCATION;
}

static bool load_strongly(const AccessBatch *batch)
{
    const Instruction *in = batch->step->in;
    AccessEvent event = batch_event(batch);
    emit_strong_access(batch->step, &event);
    uint64_t seen = 0;
    EACH_LANE (lane, batch->lanes)
        for (unsigned element = 0; element < in->count; element++) {
            size_t offset = batch->offsets[lane] + (size_t)element * in->size;
            seen = hash_mix(seen + offset,
                            region_read(batch->step, &batch->region, lane, offset, in->size).bits);
        }
    return after_strong_access(batch, seen, 0);
}

bool exec_load(const Step *step)
{
    const Instruction *in = step->in;
    if (load_fixed_parameter(step))
        return false;
    AccessBatch batch;
    bool yields = false, may_seed_swap = step_launch(step)->kernel->has_cas && in->order <= ORDER_VOLATILE;
    batch_begin(&batch, step, 0, in->space, in->offset, (size_t)in->size * in->count, false);
    while (batch.left && batch_next(&batch)) {
        if (is_strong(&batch))
            yields |= load_strongly(&batch);
        else
            batch_emit_plain(&batch, 0);
        if (UNLIKELY(may_seed_swap) && batch.region.allocation)
            cas_seeds_note_load(&batch);
        for (unsigned element = 0; element < in->count; element++)
            load_element(&batch, element);
    }
    EACH_LANE (lane, batch.failed)
        for (unsigned element = 0; element < in->count; element++)
            register_write(step->warp, step->frame, in->results[element], lane, (Value){0});
    return yields;
}

// Gives the lanes that changed memory.
ALWAYS_INLINE LaneMask scatter(const uint64_t *from, const AccessBatch *batch, size_t skip, unsigned size)
{
    const Allocation *allocation = batch->region.allocation;
    uint8_t *bytes = allocation->bytes + skip, *defined = allocation->defined + skip;
    uint8_t *origins = (uint8_t *)allocation_origin(allocation, skip);
    LaneMask changed = 0;
    EACH_LANE (lane, batch->lanes) {
        uint64_t bits = 0, known = 0, offset = batch->offsets[lane];
        memcpy(&bits, bytes + offset, size);
        memcpy(&known, defined + offset, size);
        changed |= (LaneMask)((((bits ^ from[lane]) | ~known) & size_mask(size)) != 0) << lane;
        memcpy(bytes + offset, &from[lane], size);
        memset(defined + offset, 0xff, size);
        memset(origins + offset, (uint8_t)ORIGIN_KERNEL, size);
    }
    return changed;
}

WIDE_VECTORS static LaneMask scatter_word_rows(const uint64_t *from, const Allocation *allocation,
                                               const uint64_t *offsets)
{
    typedef uint64_t EightLanes __attribute__((vector_size(64), may_alias));
    const Words bits = {1, 2, 4, 8, 16, 32, 64, 128}, ones = ~(Words){0};
    _Static_assert(ORIGIN_KERNEL == UINT32_MAX, "origins are filled with ones");
    Words changed = {0};
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < WARP_SIZE; lane += 8) {
        Words *bytes = (Words *)(allocation->bytes + offsets[lane]),
              *defined = (Words *)(allocation->defined + offsets[lane]);
        Words words = __builtin_convertvector(*(const EightLanes *)(from + lane), Words);
        changed |= (Words)(((*bytes ^ words) | ~*defined) != 0) & bits << lane;
        *bytes = words;
        *defined = *(Words *)allocation_origin(allocation, offsets[lane]) = ones;
    }
    return changed[0] | changed[1] | changed[2] | changed[3] | changed[4] | changed[5] | changed[6] |
           changed[7];
}

static LaneMask store_element(const AccessBatch *batch, unsigned element)
{
    const Step *step = batch->step;
    const Instruction *in = step->in;
    Operand source = in->sources[1 + element];
    size_t skip = (size_t)element * in->size;
    const Allocation *allocation = batch->region.allocation;
    if (allocation && allocation->address % 4 == 0 && in->size >= 4 &&
        !((undefined_lanes(step->warp, step->frame, source) | step->warp->tainted_in_library) &
          batch->lanes)) {
        const uint64_t *from = step_source(step, 1 + element);
        if (has_word_rows(batch, false))
            return scatter_word_rows(from, allocation, batch->offsets);
        return in->size == 4 ? scatter(from, batch, skip, 4) : scatter(from, batch, skip, 8);
    }
    LaneMask changed = 0;
    EACH_LANE (lane, batch->lanes) {
        Value value = register_read(step->warp, step->frame, source, lane);
        if (UNLIKELY(step->warp->tainted_in_library >> lane & 1))
            value = (Value){value.bits, UINT64_MAX, step->warp->library_origins[lane]};
        changed |=
            (LaneMask)region_write(step, &batch->region, lane, batch->offsets[lane] + skip, in->size, value)
            << lane;
    }
    return changed;
}

bool exec_store(const Step *step)
{
    const Instruction *in = step->in;
    AccessBatch batch;
    bool yields = false;
    batch_begin(&batch, step, 0, in->space, in->offset, (size_t)in->size * in->count, true);
    while (batch_next(&batch)) {
        LaneMask changed = 0;
        for (unsigned element = 0; element < in->count; element++)
            changed |= store_element(&batch, element);
        device.changes += changed != 0;
        if (!is_strong(&batch)) {
            batch_emit_plain(&batch, ~changed);
            continue;
        }
        AccessEvent event = batch_event(&batch);
        event.unchanged = ~changed;
        emit_strong_access(step, &event);
        yields |= after_strong_access(&batch, 0, batch.lanes);
    }
    return yields;
}

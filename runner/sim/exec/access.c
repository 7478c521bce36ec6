#include "sim/exec/access.h"

#include "sim/exec/address_tags.h"
#include "sim/exec/cluster/cluster.h"
#include "sim/exec/order/search.h"
#include "sim/exec/shared_memory.h"
#include "sim/report/undefined_use.h"

#define TAG(lane) ((uint64_t)(lane) << ADDRESS_BITS)
#define FOUR_TAGS(n) TAG(n), TAG((n) + 1), TAG((n) + 2), TAG((n) + 3)
const uint64_t LANE_TAGS[WARP_SIZE] = {FOUR_TAGS(0),  FOUR_TAGS(4),  FOUR_TAGS(8),  FOUR_TAGS(12),
                                       FOUR_TAGS(16), FOUR_TAGS(20), FOUR_TAGS(24), FOUR_TAGS(28)};

typedef uint64_t Quad __attribute__((vector_size(32), aligned(8), may_alias));

// True if the addresses are regular: see AccessEvent.
WIDE_VECTORS static bool compute_addresses(uint64_t *restrict addresses, const uint64_t *restrict operands,
                                           uint64_t offset, uint64_t kept_bits, uint64_t window)
{
    enum { QUADS = WARP_SIZE / 4, HALF = QUADS / 2 };
    Quad *quads = (Quad *)addresses, different = {0};
    uint64_t first = ((operands[0] + offset) & kept_bits) + window;
    uint64_t step = operands[1] - operands[0], half_step = operands[WARP_SIZE / 2] - operands[0];
    Quad expected = {first, first + step, first + 2 * step, first + 3 * step};
#pragma GCC unroll 4
    for (unsigned i = 0; i < HALF; i++, expected += 4 * step) {
        Quad low = ((((const Quad *)operands)[i] + offset) & kept_bits) + window;
        Quad high = ((((const Quad *)operands)[HALF + i] + offset) & kept_bits) + window;
        different |= (low ^ expected) | (high ^ (expected + half_step));
        quads[i] = low;
        quads[HALF + i] = high;
    }
    return !(different[0] | different[1] | different[2] | different[3]) && step <= INT16_MAX;
}

WIDE_VECTORS static void subtract_base(uint64_t *restrict offsets, const uint64_t *restrict addresses,
                                       uint64_t base)
{
#pragma GCC unroll 8
    for (unsigned i = 0; i < WARP_SIZE / 4; i++)
        ((Quad *)offsets)[i] = ((const Quad *)addresses)[i] - base;
}

// Gives the lanes whose `size` bytes are aligned and within the region.
WIDE_VECTORS static LaneMask compute_offsets(uint64_t *restrict offsets, const uint64_t *restrict addresses,
                                             const Region *region, uint64_t size, uint64_t misalignment)
{
    uint64_t base = region->base, first = region->first, last = region->size - size;
    uint64_t per_lane = -(uint64_t)region->is_per_lane, inside = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        offsets[lane] = addresses[lane] - base - (LANE_TAGS[lane] & per_lane);
        inside |= -(uint64_t)((offsets[lane] - first <= last) & ((addresses[lane] & misalignment) == 0)) &
                  LANE_BITS[lane];
    }
    return inside;
}

static void batch_reset(AccessBatch *batch, const Step *step, size_t size, bool writes, LaneMask lanes)
{
    batch->step = step;
    batch->size = batch->alignment = size;
    batch->writes = writes;
    batch->left = lanes;
    batch->failed = 0;
    batch->is_regular = false;
}

void batch_begin(AccessBatch *batch, const Step *step, unsigned source, Space space, int64_t offset,
                 size_t size, bool writes)
{
    static const uint64_t WINDOWS[] = {
        [SPACE_SHARED] = SHARED_WINDOW, [SPACE_LOCAL] = LOCAL_WINDOW, [SPACE_PARAM] = PARAM_WINDOW};
    batch_reset(batch, step, size, writes, step->lanes);
    batch->is_regular = compute_addresses(batch->addresses, step_source(step, source), offset,
                                          WINDOWS[space] ? UINT32_MAX : UINT64_MAX, WINDOWS[space]);
    if (UNLIKELY(step->warp->undefined_registers)) {
        batch->failed = require_defined(step, step->in->sources[source], "it is used as an address");
        batch->left &= ~batch->failed;
    }
}

static Region region_of(Allocation *allocation, uint64_t tag)
{
    if (!allocation)
        return (Region){0};
    return (Region){.kind = REGION_ALLOCATION,
                    .base = allocation->address + tag,
                    .size = allocation->size,
                    .allocation = allocation};
}

static Region shared_region(const Block *block, uint64_t address)
{
    return region_of(shared_near(block, (uint32_t)address),
                     address >> ADDRESS_BITS ? block->shared_window - SHARED_WINDOW : 0);
}

static Region local_region(const Step *step, uint64_t address)
{
    uint64_t depth = (uint32_t)address >> LOCAL_SLOT_BITS, tag = address >> ARRAY_TAG_SHIFT;
    const CallFrame *frame = step->frame;
    while (frame && frame->depth > depth)
        frame = frame->caller;
    if (!frame || frame->depth != depth || tag > WHOLE_FRAME_TAG + frame->function->array_count)
        return (Region){0};
    const PtxLocalArray *array =
        tag > WHOLE_FRAME_TAG ? &frame->function->arrays[tag - WHOLE_FRAME_TAG - 1] : NULL;
    return (Region){
        .kind = REGION_LOCAL,
        .local_base = frame->local_base,
        .base = LOCAL_WINDOW + (depth << LOCAL_SLOT_BITS) + LOCAL_SLOT_START +
                (tag ? (tag << ARRAY_TAG_SHIFT) + warp_tag(step->warp) : 0),
        .first = array ? array->offset : 0,
        .size = array ? array->size : frame->function->local_bytes,
        .is_per_lane = tag != 0,
        .array = array,
    };
}

Region region_near(const Step *step, uint64_t address)
{
    switch (address_window(address)) {
    case SHARED_WINDOW:
        return shared_region(step->warp->block, address);
    case LOCAL_WINDOW:
        return local_region(step, address);
    case PARAM_WINDOW:
        return (Region){.kind = REGION_PARAMETERS,
                        .base = PARAM_WINDOW,
                        .size = step_launch(step)->request.kernel->parameter_bytes};
    default: {
        Allocation *allocation = memory_find(address);
        return region_of(allocation ? allocation : memory_nearest(address), 0);
    }
    }
}

static bool is_peers(const AccessBatch *batch)
{
    const Allocation *allocation = batch->region.allocation;
    return UNLIKELY(step_launch(batch->step)->cluster_size > 1) && allocation &&
           allocation->kind == MEMORY_SHARED && shared_owner(allocation) != batch->step->warp->block;
}

bool batch_strays_to_peer(const AccessBatch *batch)
{
    const Instruction *in = batch->step->in;
    return is_peers(batch) && !in->reaches_peers && (in->space == SPACE_SHARED || in->op == OP_MBARRIER);
}

ALWAYS_INLINE bool is_usable(const AccessBatch *batch)
{
    const Region *region = &batch->region;
    const Allocation *allocation = region->allocation;
    if (region->size < batch->size)
        return false;
    if (!allocation)
        return !(batch->writes && region->kind == REGION_PARAMETERS);
    return !allocation->freed && allocation->kind != MEMORY_PAGEABLE &&
           !(batch->writes && allocation->kind == MEMORY_CONSTANT) && !batch_strays_to_peer(batch);
}

static size_t find_use(Launch *launch, Allocation *allocation)
{
    for (size_t i = 0; i < launch->uses.count; i++)
        if (launch->uses.items[i].allocation == allocation)
            return i;
    LIST_ADD(launch->uses)->allocation = allocation;
    return launch->uses.count - 1;
}

ALWAYS_INLINE void note_use(const AccessBatch *batch)
{
    Launch *launch = step_launch(batch->step);
    Allocation *allocation = batch->region.allocation;
    if (UNLIKELY(launch->is_searched) && allocation->kind != MEMORY_SHARED)
        search_save_memory(allocation);
    if (is_peers(batch))
        peers_note_access(batch);
    launch->has_side_effects |= allocation->kind == MEMORY_HEAP;
    if (allocation->kind == MEMORY_SHARED || allocation->kind == MEMORY_HEAP)
        return;
    if (allocation->last_user != launch->checked) {
        allocation->last_user = launch->checked;
        allocation->last_use = find_use(launch, allocation);
    }
    AllocationUse *use = &launch->uses.items[allocation->last_use];
    use->reads |= !batch->writes || batch->step->in->op == OP_ATOMIC;
    use->writes |= batch->writes;
}

const AllocationUse *launch_use(const Launch *launch, size_t index)
{
    return index < launch->uses.count ? &launch->uses.items[index] : NULL;
}

// Regular addresses all lie in an allocation if the ends of both halves do.
static bool take_regular(AccessBatch *batch)
{
    const uint64_t *at = batch->addresses, window = address_window(at[0]);
    if (window == LOCAL_WINDOW || window == PARAM_WINDOW)
        return false;
    const Block *block = batch->step->warp->block;
    Allocation *allocation =
        window == SHARED_WINDOW ? shared_near(block, (uint32_t)at[0]) : memory_find(at[0]);
    if (!allocation)
        return false;
    bool is_tagged = window == SHARED_WINDOW && at[0] >> ADDRESS_BITS;
    uint64_t base = allocation->address + (is_tagged ? block->shared_window - SHARED_WINDOW : 0);
    uint64_t last = allocation->size - batch->size;
    // Built in place: a copy from region_near would stall on the stores that made it.
    batch->region =
        (Region){.kind = REGION_ALLOCATION, .base = base, .size = allocation->size, .allocation = allocation};
    if (!is_usable(batch) || (at[0] | at[1] | at[16]) & (batch->size - 1) || at[0] - base > last ||
        at[15] - base > last || at[16] - base > last || at[31] - base > last)
        return false;
    subtract_base(batch->offsets, at, base);
    batch->lanes = UINT32_MAX;
    batch->left = 0;
    note_use(batch);
    return true;
}

bool batch_next(AccessBatch *batch)
{
    if (batch->is_regular && batch->left == UINT32_MAX && take_regular(batch))
        return true;
    batch->is_regular = false;
    while (batch->left) {
        unsigned first = __builtin_ctz(batch->left);
        Region *region = &batch->region;
        *region = region_near(batch->step, batch->addresses[first]);
        // The reader lays out parameters, and may load several small ones as one.
        uint64_t misalignment = region->kind == REGION_PARAMETERS ? 0 : batch->alignment - 1;
        batch->lanes = is_usable(batch) ? batch->left & compute_offsets(batch->offsets, batch->addresses,
                                                                        region, batch->size, misalignment)
                                        : 0;
        if (LIKELY(batch->lanes >> first & 1)) {
            batch->left &= ~batch->lanes;
            if (region->allocation)
                note_use(batch);
            return true;
        }
        report_bad_address(batch, first);
        batch->failed |= 1U << first;
        batch->left &= batch->left - 1;
    }
    return false;
}

bool batch_of_one(AccessBatch *batch, const Step *step, unsigned lane, uint64_t address, size_t size,
                  bool writes)
{
    return batch_of_range(batch, step, lane, address, size, size, writes);
}

bool batch_of_range(AccessBatch *batch, const Step *step, unsigned lane, uint64_t address, size_t size,
                    size_t alignment, bool writes)
{
    batch_reset(batch, step, size, writes, 1U << lane);
    batch->alignment = alignment;
    for (unsigned each = 0; each < WARP_SIZE; each++)
        batch->addresses[each] = address;
    return batch_next(batch);
}

static LocalRow *local_row(const Step *step, const Region *region, size_t offset)
{
    return &step->warp->local[region->local_base + offset / 8];
}

static Value read_allocation(const Step *step, const Allocation *allocation, size_t offset, unsigned size)
{
    Value value = {0};
    value.bits = allocation_bits(allocation, offset, size);
    memcpy(&value.undefined, allocation->defined + offset, size);
    value.undefined = ~value.undefined & size_mask(size);
    if (!value.undefined)
        return value;
    value.origin = *allocation_origin(allocation, offset + __builtin_ctzll(value.undefined) / 8);
    if (value.origin == NO_SITE || value.origin == ORIGIN_KERNEL) {
        value.origin = step_site(step);
        undefined_note_unwritten(value.origin, allocation, offset, size);
    }
    return value;
}

Value region_read(const Step *step, const Region *region, unsigned lane, size_t offset, unsigned size)
{
    if (region->kind == REGION_ALLOCATION)
        return read_allocation(step, region->allocation, offset, size);
    Value value = {0};
    if (region->kind == REGION_PARAMETERS) {
        memcpy(&value.bits, step_launch(step)->parameters + offset, size);
        return value;
    }
    const LocalRow *row = local_row(step, region, offset);
    unsigned shift = offset % 8 * 8;
    value.bits = row->bits[lane] >> shift & size_mask(size);
    value.undefined = row->undefined.bits[lane] >> shift & size_mask(size);
    if (value.undefined)
        value.origin = row->undefined.origin[lane] ? row->undefined.origin[lane] : step_site(step);
    return value;
}

static bool write_allocation(Allocation *allocation, size_t offset, unsigned size, Value value)
{
    uint64_t defined = ~value.undefined;
    bool changes = memcmp(allocation->bytes + offset, &value.bits, size) != 0 ||
                   memcmp(allocation->defined + offset, &defined, size) != 0;
    memcpy(allocation->bytes + offset, &value.bits, size);
    memcpy(allocation->defined + offset, &defined, size);
    for (unsigned at = 0; at < size; at += 4) {
        Origin *origin = allocation_origin(allocation, offset + at);
        if (value.undefined >> 8 * at & size_mask(size < 4 ? size : 4))
            *origin = value.origin;
        else if (size >= 4 || *origin == NO_SITE || !memory_word_is_undefined(allocation, offset))
            *origin = ORIGIN_KERNEL;
    }
    return changes;
}

bool region_write(const Step *step, const Region *region, unsigned lane, size_t offset, unsigned size,
                  Value value)
{
    if (region->kind == REGION_ALLOCATION) {
        if (UNLIKELY(value.undefined & size_mask(size)) && region->allocation->kind != MEMORY_SHARED)
            undefined_note_store(value.origin, step_site(step), region->allocation, offset, size);
        return write_allocation(region->allocation, offset, size, value);
    }
    LocalRow *row = local_row(step, region, offset);
    unsigned shift = offset % 8 * 8;
    uint64_t written = size_mask(size) << shift;
    row->bits[lane] = (row->bits[lane] & ~written) | (value.bits << shift & written);
    row->undefined.bits[lane] = (row->undefined.bits[lane] & ~written) | (value.undefined << shift & written);
    if (value.undefined & size_mask(size))
        row->undefined.origin[lane] = value.origin;
    return false;
}

void batch_emit_plain(const AccessBatch *batch, LaneMask unchanged)
{
    if (!batch->region.allocation)
        return;
    AccessEvent event = batch_event(batch);
    event.unchanged = unchanged;
    EMIT(access, &event);
}

uint64_t lane_load(const Step *step, unsigned lane, uint64_t address, unsigned size, const char *use)
{
    AccessBatch batch;
    if (!batch_of_one(&batch, step, lane, address, size, false))
        return 0;
    AccessEvent event = batch_event(&batch);
    event.by_library = true;
    if (event.allocation)
        EMIT(access, &event);
    Value value = region_read(step, &batch.region, lane, batch.offsets[lane], size);
    if (value.undefined)
        report_undefined(step, value.origin, use);
    return value.bits;
}

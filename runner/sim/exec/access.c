#include "sim/exec/access.h"
#include "sim/exec/order/search.h"

WIDE_VECTORS static void compute_addresses(uint64_t *restrict addresses, const uint64_t *restrict operands,
                                           uint64_t offset, uint64_t kept_bits, uint64_t window)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        addresses[lane] = ((operands[lane] + offset) & kept_bits) + window;
}

// Gives the lanes that are aligned and at most `last` past the base.
WIDE_VECTORS static LaneMask compute_offsets(uint64_t *restrict offsets, const uint64_t *restrict addresses,
                                             uint64_t base, uint64_t last, uint64_t misalignment)
{
    uint64_t inside = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        offsets[lane] = addresses[lane] - base;
        inside |=
            -(uint64_t)((offsets[lane] <= last) & ((addresses[lane] & misalignment) == 0)) & LANE_BITS[lane];
    }
    return inside;
}

static void batch_reset(AccessBatch *batch, const Step *step, size_t size, bool writes, LaneMask lanes)
{
    batch->step = step;
    batch->size = size;
    batch->writes = writes;
    batch->left = lanes;
    batch->failed = 0;
}

void batch_begin(AccessBatch *batch, const Step *step, unsigned source, Space space, int64_t offset,
                 size_t size, bool writes)
{
    static const uint64_t WINDOWS[] = {
        [SPACE_SHARED] = SHARED_WINDOW, [SPACE_LOCAL] = LOCAL_WINDOW, [SPACE_PARAM] = PARAM_WINDOW};
    batch_reset(batch, step, size, writes, step->lanes);
    compute_addresses(batch->addresses, step_source(step, source), offset,
                      WINDOWS[space] ? UINT32_MAX : UINT64_MAX, WINDOWS[space]);
    if (UNLIKELY(step->warp->undefined_registers)) {
        batch->failed = require_defined(step, step->in->sources[source], "it is used as an address");
        batch->left &= ~batch->failed;
    }
}

static Region region_of(Allocation *allocation)
{
    return allocation ? (Region){REGION_ALLOCATION, allocation->address, allocation->size, allocation, 0}
                      : (Region){0};
}

static Region local_region(const CallFrame *frame, uint64_t depth)
{
    while (frame && frame->depth > depth)
        frame = frame->caller;
    if (!frame || frame->depth != depth)
        return (Region){0};
    return (Region){REGION_LOCAL, LOCAL_WINDOW + (depth << LOCAL_SLOT_BITS) + LOCAL_SLOT_START,
                    frame->function->local_bytes, NULL, frame->local_base};
}

Region region_near(const Step *step, uint64_t address)
{
    const Block *block = step->warp->block;
    uint32_t within = address;
    switch (address - within) {
    case SHARED_WINDOW:
        return region_of(within >> SHARED_SLOT_BITS < block->launch->shared_slots
                             ? block->shared[within >> SHARED_SLOT_BITS]
                             : NULL);
    case LOCAL_WINDOW:
        return local_region(step->frame, within >> LOCAL_SLOT_BITS);
    case PARAM_WINDOW:
        return (Region){REGION_PARAMETERS, PARAM_WINDOW, block->launch->request.kernel->parameter_bytes, NULL,
                        0};
    default: {
        Allocation *allocation = memory_find(address);
        return region_of(allocation ? allocation : memory_nearest(address));
    }
    }
}

static bool is_usable(const AccessBatch *batch)
{
    const Region *region = &batch->region;
    const Allocation *allocation = region->allocation;
    if (region->size < batch->size)
        return false;
    if (!allocation)
        return !(batch->writes && region->kind == REGION_PARAMETERS);
    return !allocation->freed && allocation->kind != MEMORY_PAGEABLE &&
           !(batch->writes && allocation->kind == MEMORY_CONSTANT);
}

static size_t find_use(Launch *launch, Allocation *allocation)
{
    for (size_t i = 0; i < launch->uses.count; i++)
        if (launch->uses.items[i].allocation == allocation)
            return i;
    *LIST_ADD(launch->used) = allocation;
    LIST_ADD(launch->uses)->allocation = allocation;
    return launch->uses.count - 1;
}

static void note_use(const AccessBatch *batch)
{
    Launch *launch = step_launch(batch->step);
    Allocation *allocation = batch->region.allocation;
    if (UNLIKELY(launch->is_searched) && allocation->kind != MEMORY_SHARED)
        search_save_memory(allocation);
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

bool batch_next(AccessBatch *batch)
{
    while (batch->left) {
        unsigned first = __builtin_ctz(batch->left);
        Region *region = &batch->region;
        *region = region_near(batch->step, batch->addresses[first]);
        // The reader lays out parameters, and may load several small ones as one.
        uint64_t misalignment = region->kind == REGION_PARAMETERS ? 0 : batch->size - 1;
        batch->lanes = is_usable(batch)
                           ? batch->left & compute_offsets(batch->offsets, batch->addresses, region->base,
                                                           region->size - batch->size, misalignment)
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
    batch_reset(batch, step, size, writes, 1U << lane);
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
    memcpy(&value.bits, allocation->bytes + offset, size);
    memcpy(&value.undefined, allocation->defined + offset, size);
    value.undefined = ~value.undefined & size_mask(size);
    if (!value.undefined)
        return value;
    value.origin = *allocation_origin(allocation, offset + __builtin_ctzll(value.undefined) / 8);
    if (value.origin == NO_SITE || value.origin == ORIGIN_KERNEL) {
        value.origin = step_site(step);
        memory_note_unwritten(value.origin, allocation, offset, size);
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
    if (region->kind == REGION_ALLOCATION)
        return write_allocation(region->allocation, offset, size, value);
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

// cp.async.bulk and cp.reduce.async.bulk: their destinations, and how they move data.
#include "sim/alu/alu.h"
#include "sim/alu/alu_operation.h"
#include "sim/exec/bulk/bulk.h"
#include "sim/exec/instructions.h"
#include "sim/exec/memory/mbarrier.h"

static bool reduces(const BulkCopy *copy)
{
    return copy->step->in->bulk.reduction != ALU_MOVE;
}

void bulk_emit(const BulkCopy *copy, const AccessBatch *range, size_t skip, size_t size)
{
    uint64_t offsets[WARP_SIZE] = {0};
    offsets[copy->lane] = range->offsets[copy->lane] + skip;
    AccessEvent event = batch_event(range);
    event.offsets = offsets;
    event.size = event.element_size = size;
    event.async = range->writes ? copy->writing : copy->reading;
    if (range->writes && reduces(copy)) {
        event.kind = ACCESS_UPDATE;
        event.element_size = type_bits(copy->type) / 8;
        event.order = ORDER_RELAXED;
        event.scope = SCOPE_GPU;
        event.returns_nothing = true;
    }
    if (event.allocation)
        EMIT(access, &event);
}

static Value reduced(const BulkCopy *copy, Value old, Value value)
{
    Instruction arithmetic = {.mode = copy->step->in->bulk.reduction, .type = copy->type};
    uint64_t bits = (copy->flushes ? alu_atomic : alu_shared_atomic)(&arithmetic, old.bits, value.bits, 0);
    const Value *tainting = old.undefined ? &old : value.undefined ? &value : NULL;
    return tainting ? (Value){bits, UINT64_MAX, tainting->origin} : (Value){.bits = bits};
}

void bulk_put(const BulkCopy *copy, const AccessBatch *to, size_t skip, unsigned size, Value value)
{
    size_t offset = to->offsets[copy->lane] + skip;
    if (reduces(copy))
        value = reduced(copy, region_read(copy->step, &to->region, copy->lane, offset, size), value);
    device.changes += region_write(copy->step, &to->region, copy->lane, offset, size, value);
}

void bulk_move(const BulkCopy *copy, const AccessBatch *to, size_t to_skip, const AccessBatch *from,
               size_t from_skip, size_t size)
{
    unsigned piece = reduces(copy) ? type_bits(copy->type) / 8 : size % 4 ? 1 : 4;
    size_t offset = from->offsets[copy->lane] + from_skip;
    for (size_t at = 0; at < size; at += piece)
        bulk_put(copy, to, to_skip + at, piece,
                 region_read(copy->step, &from->region, copy->lane, offset + at, piece));
}

static uint32_t linear_copy(const BulkCopy *copy)
{
    const Step *step = copy->step;
    uint32_t size = bulk_word(copy, 0);
    if (size % BULK_ALIGNMENT) {
        launch_crash(step, ERROR_ILLEGAL_INSTRUCTION, "starts the copy",
                     "The size of a bulk copy must be a multiple of 16 bytes.",
                     (Cause){CAUSE_BULK_COPY_SIZE, .number = size});
        return 0;
    }
    uint64_t other = step_source(step, 1)[copy->lane];
    if (step->in->mode == BULK_TO_PEER)
        other = SHARED_WINDOW + (uint32_t)other;
    bool stores = step->in->mode == BULK_STORE;
    AccessBatch to, from;
    if (size &&
        batch_of_range(&from, step, copy->lane, stores ? copy->shared_address : other, size, BULK_ALIGNMENT,
                       false) &&
        batch_of_range(&to, step, copy->lane, stores ? other : copy->shared_address, size, BULK_ALIGNMENT,
                       true)) {
        bulk_emit(copy, &from, 0, size);
        bulk_move(copy, &to, 0, &from, 0, size);
        bulk_emit(copy, &to, 0, size);
    }
    return size;
}

static BulkCopy begin_copy(const Step *step, unsigned lane, uint32_t shared_address)
{
    AsyncId id = check_async_begin(step->warp->checked);
    return (BulkCopy){step, lane, SHARED_WINDOW + shared_address, id, id, step->in->type, .flushes = false};
}

static uint32_t transfer(BulkCopy *copy)
{
    return copy->step->in->bulk.rank ? tensor_copy(copy) : linear_copy(copy);
}

bool bulk_find_mbarrier(AccessBatch *barrier, const Step *step, unsigned lane, uint32_t address,
                        uint64_t destination)
{
    if (!batch_of_one(barrier, step, lane, SHARED_WINDOW + address, sizeof(Mbarrier), true))
        return false;
    uint32_t rank = address >> CLUSTER_RANK_SHIFT, wanted = (uint32_t)destination >> CLUSTER_RANK_SHIFT;
    if (rank == wanted || wanted >= step_launch(step)->cluster_size)
        return true;
    launch_crash(step, ERROR_ILLEGAL_INSTRUCTION, "starts the copy",
                 "An asynchronous copy goes to one block, and its barrier is in another.",
                 (Cause){CAUSE_BARRIER_NOT_AT_DESTINATION, .number = wanted, .limit = rank});
    return false;
}

static void copy_to_shared(const Step *step, unsigned lane, uint32_t address, uint32_t barrier_address)
{
    AccessBatch barrier;
    if (!bulk_find_mbarrier(&barrier, step, lane, barrier_address, address))
        return;
    BulkCopy copy = begin_copy(step, lane, address);
    uint32_t bytes = transfer(&copy);
    if (step_launch(step)->error)
        return;
    mbarrier_complete_bytes(&barrier, lane, bytes, copy.writing);
    Block *own = step->warp->block,
          *destination = own->cluster->blocks[barrier_address >> CLUSTER_RANK_SHIFT];
    bulk_note_unfinished(step, lane, destination, copy.writing, true);
    if (step->in->mode == BULK_TO_PEER && destination != own)
        bulk_note_unfinished(step, lane, own, copy.reading, false);
}

static uint32_t in_rank(uint32_t address, unsigned rank)
{
    return address % (1 << CLUSTER_RANK_SHIFT) | rank << CLUSTER_RANK_SHIFT;
}

static void issue(const Step *step, unsigned lane)
{
    uint32_t address = step_source(step, 0)[lane];
    EventSource source = step_event_source(step, step->lanes);
    EMIT(bulk_copy, &source);
    if (step->in->mode == BULK_STORE) {
        BulkCopy copy = begin_copy(step, lane, address);
        copy.writing = check_async_begin(step->warp->checked);
        transfer(&copy);
        bulk_join_group(&copy);
        bulk_note_unfinished(step, lane, step->warp->block, copy.reading, false);
        return;
    }
    uint32_t barrier = step_source(step, 2)[lane];
    if (!step->in->bulk.multicasts) {
        copy_to_shared(step, lane, address, barrier);
        return;
    }
    EACH_LANE (rank, (uint16_t)bulk_word(&(BulkCopy){.step = step, .lane = lane}, BULK_MASK_WORD))
        copy_to_shared(step, lane, in_rank(address, rank), in_rank(barrier, rank));
}

void exec_bulk_copy(const Step *step)
{
    LaneMask undefined = 0;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        undefined |= require_defined(step, step->in->sources[i], "it is given to a bulk copy");
    EACH_LANE (lane, step->lanes & ~undefined)
        if (!step_launch(step)->error)
            issue(&(Step){step->warp, step->frame, step->in, 1U << lane}, lane);
}

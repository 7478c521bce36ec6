#include "sim/exec/order/target.h"

#include "sim/check/causality.h"
#include "sim/exec/access.h"

MemoryTarget step_target(const Step *step, unsigned lane)
{
    const Instruction *in = step->in;
    unsigned size = in->op == OP_MBARRIER || in->size > sizeof(uint64_t) ? sizeof(uint64_t) : in->size;
    if (in->space == SPACE_PARAM || in->space == SPACE_LOCAL || in->sources[0] == NO_OPERAND)
        return (MemoryTarget){0};
    Step one = {step->warp, step->frame, in, 1U << lane};
    AccessBatch batch;
    batch_begin(&batch, &one, 0, in->space, in->offset, size, false);
    uint64_t address = batch.addresses[lane];
    Region region = region_near(&one, address);
    Allocation *allocation = region.allocation;
    if (!allocation || allocation->freed || allocation->kind == MEMORY_CONSTANT || allocation->size < size ||
        address - region.base > allocation->size - size || address % size)
        return (MemoryTarget){0};
    return (MemoryTarget){allocation, address - region.base, size};
}

bool step_may_release(const Step *step, unsigned lane)
{
    return step->in->order >= ORDER_RELEASE || lane_has_release_fence(step->warp->checked, lane);
}

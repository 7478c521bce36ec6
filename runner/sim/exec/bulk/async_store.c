// st.async and red.async: registers go to the shared memory of a block of the cluster, and its mbarrier
// counts the bytes.
#include "sim/exec/bulk/bulk.h"
#include "sim/exec/instructions.h"
#include "sim/exec/memory/mbarrier.h"
#include "sim/exec/shared_memory.h"

static void store_lane(const Step *step, unsigned lane)
{
    const Instruction *in = step->in;
    uint32_t address = step_source(step, 0)[lane], bytes = in->size * in->count;
    AccessBatch to, barrier;
    if (!bulk_find_mbarrier(&barrier, step, lane, step_source(step, ASYNC_STORE_BARRIER)[lane], address))
        return;
    BulkCopy copy = {step, lane, .writing = check_async_begin(step->warp->checked), .type = in->type};
    if (batch_of_one(&to, step, lane, SHARED_WINDOW + address, bytes, true)) {
        for (unsigned i = 0; i < in->count; i++)
            bulk_put(&copy, &to, (size_t)i * in->size, in->size,
                     register_read(step->warp, step->frame, in->sources[1 + i], lane));
        bulk_emit(&copy, &to, 0, bytes);
        bulk_note_unfinished(step, lane, shared_owner(to.region.allocation), copy.writing, true);
    }
    mbarrier_complete_bytes(&barrier, lane, bytes, copy.writing);
}

void exec_async_store(const Step *step)
{
    LaneMask undefined =
        require_defined(step, step->in->sources[0], "it is used as an address") |
        require_defined(step, step->in->sources[ASYNC_STORE_BARRIER], "it is used as an address");
    EACH_LANE (lane, step->lanes & ~undefined)
        store_lane(&(Step){step->warp, step->frame, step->in, 1U << lane}, lane);
}

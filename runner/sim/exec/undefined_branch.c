// At -G even `a > b ? a : b` is a branch. One whose arms only calculate is a select, as the optimiser
// would make it, so an undefined condition makes the selected values undefined and is no fault in itself.
#include "sim/exec/instructions.h"
#include "sim/exec/registers.h"
#include "sim/exec/scheduling.h"

enum { LONGEST_SELECT = 512 };

// Where the arms of the branch at `start` meet again; 0 if one of them loops or does more than calculate.
static uint32_t end_of_select(const PtxFunction *function, uint32_t start)
{
    uint32_t end = start + 1;
    for (uint32_t pc = start; pc < end; pc++) {
        const Instruction *in = &function->code[pc];
        if (in->op == OP_ALU)
            continue;
        if (in->op != OP_BRANCH || in->target <= pc || in->target - start > LONGEST_SELECT)
            return 0;
        end = in->target > end ? in->target : end;
    }
    return end;
}

LaneMask skip_undefined_select(const Step *step)
{
    const Instruction *code = step->frame->function->code;
    LaneMask unsure = step->lanes & undefined_lanes(step->warp, step->frame, step->in->guard);
    uint32_t end =
        unsure && !step->frame->library_call ? end_of_select(step->frame->function, step->in - code) : 0;
    if (!end)
        return 0;
    EACH_LANE (lane, unsure) {
        Value tainted = {0, UINT64_MAX, register_read(step->warp, step->frame, step->in->guard, lane).origin};
        for (const Instruction *in = step->in; in < code + end; in++)
            for (unsigned r = 0; r < MAX_RESULTS; r++)
                register_write(step->warp, step->frame, in->results[r], lane, tainted);
    }
    warp_put(step->warp, (LaneGroup){step->frame, end, unsure, GROUP_READY, 0});
    return unsure;
}

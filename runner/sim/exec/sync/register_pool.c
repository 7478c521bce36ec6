// setmaxnreg. A block's warps share the registers that it was launched with; a warp that asks for more waits
// until others have given up enough.
#include "sim/exec/instructions.h"
#include "sim/exec/scheduling.h"
#include "sim/exec/sync/deadlock_cause.h"

enum { REGISTER_UNIT = 8 };

// The most registers that a thread can start with. 0 if the kernel has no such bound: the compiler then drops
// setmaxnreg.
static unsigned registers_at_start(const PtxFunction *kernel)
{
    if (kernel->max_registers || !kernel->max_threads || !kernel->min_blocks)
        return kernel->max_registers;
    uint64_t threads = ((uint64_t)kernel->max_threads + WARP_SIZE - 1) / WARP_SIZE * WARP_SIZE;
    uint64_t share = gpu_target()->registers_per_multiprocessor / (threads * kernel->min_blocks);
    return share > MAX_REGISTERS_PER_THREAD ? MAX_REGISTERS_PER_THREAD + 1
                                            : share / REGISTER_UNIT * REGISTER_UNIT;
}

// What the warp could have if it took all that are free, for each thread. An exited warp keeps its own.
static unsigned registers_within_reach(const Warp *warp)
{
    const Launch *launch = warp->block->launch;
    unsigned start = registers_at_start(launch->request.kernel), reach = start;
    for (const Warp *other = warp->block->warps;
         other < warp->block->warps + launch->checked->warps_per_block; other++)
        if (other != warp && other->register_limit)
            reach += start - other->register_limit;
    return reach;
}

void exec_set_registers(const Step *step)
{
    Warp *warp = step->warp;
    const Launch *launch = step_launch(step);
    uint32_t pc = step->in - step->frame->function->code, wanted = step->in->target;
    if (registers_at_start(launch->request.kernel) && wanted > registers_within_reach(warp)) {
        warp_put(warp, (LaneGroup){step->frame, pc, step->lanes, GROUP_AT_REGISTER_POOL, 0});
        return;
    }
    warp->register_limit = wanted;
    warp_put(warp, (LaneGroup){step->frame, pc + 1, step->lanes, GROUP_READY, 0});
    for (uint32_t w = 0; w < launch->checked->warps_per_block; w++)
        device.changes += warp_wake(&warp->block->warps[w], GROUP_AT_REGISTER_POOL);
}

bool explain_register_wait(Finding *finding, const Block *block)
{
    for (Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block; warp++)
        for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
            if (group->state == GROUP_AT_REGISTER_POOL) {
                finding_set_cause(
                    finding, (Cause){CAUSE_REGISTER_POOL_EMPTY, .number = group_step(warp, group).in->target,
                                     .limit = registers_at_start(block->launch->request.kernel)});
                return true;
            }
    return false;
}

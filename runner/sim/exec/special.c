// The special registers.
#include "sim/exec/address_tags.h"
#include "sim/exec/instructions.h"
#include "sim/exec/registers.h"

// Each look at the clock moves it on further, so that a delay loop of seconds takes no seconds to simulate.
static uint64_t read_clock(Warp *warp)
{
    enum { LONGEST_LEAP = 1000000 };
    Launch *launch = warp->block->launch;
    device.slept_nanoseconds += launch->clock_reads += launch->clock_reads < LONGEST_LEAP;
    return warp->last_clock = device_nanoseconds();
}

static uint64_t grid_workspace(Launch *launch)
{
    launch->wanted_grid_workspace = true;
    return launch->grid_workspace ? launch->grid_workspace->address : 0;
}

static uint32_t cluster_place(const Block *block, Special special)
{
    unsigned axis = (special - SPECIAL_CLUSTERID) % 3;
    uint32_t blocks = block->launch->cluster_shape[axis];
    return special < SPECIAL_NCLUSTERID       ? block->place[axis] / blocks
           : special < SPECIAL_CLUSTER_CTAID  ? block->launch->cluster_grid[axis]
           : special < SPECIAL_CLUSTER_NCTAID ? block->place[axis] % blocks
                                              : blocks;
}

static uint64_t uniform_value(Warp *warp, const Instruction *in)
{
    Special special = in->mode;
    const Block *block = warp->block;
    Launch *launch = block->launch;
    if (special < SPECIAL_CTAID)
        return launch->request.block[special - SPECIAL_NTID];
    if (special < SPECIAL_NCTAID)
        return block->place[special - SPECIAL_CTAID];
    if (special < SPECIAL_LANEID)
        return launch->request.grid[special - SPECIAL_NCTAID];
    if (special >= SPECIAL_CLUSTERID)
        return cluster_place(block, special);
    switch (special) {
    case SPECIAL_CLUSTER_CTARANK:
        return block->rank;
    case SPECIAL_CLUSTER_NCTARANK:
        return launch->cluster_size;
    case SPECIAL_IS_EXPLICIT_CLUSTER:
        return launch->request.cluster[0] != 0;
    case SPECIAL_SHARED_ADDRESS:
        return (uint32_t)block->shared[in->offset >> SHARED_SLOT_BITS]->address;
    case SPECIAL_WARPID:
        return warp->index;
    case SPECIAL_NWARPID:
        return gpu_target()->threads_per_multiprocessor / WARP_SIZE;
    case SPECIAL_SMID:
        return block->index % gpu_target()->multiprocessors;
    case SPECIAL_NSMID:
        return gpu_target()->multiprocessors;
    case SPECIAL_GRIDID:
        return launch->checked->serial + 1;
    case SPECIAL_CLOCK:
        return (uint32_t)read_clock(warp);
    case SPECIAL_CLOCK64:
    case SPECIAL_GLOBALTIMER:
        return read_clock(warp);
    case SPECIAL_ENVREG1:
        return grid_workspace(launch) >> 32;
    case SPECIAL_ENVREG2:
        return (uint32_t)grid_workspace(launch);
    case SPECIAL_DYNAMIC_SMEM_SIZE:
        return launch->request.dynamic_shared;
    case SPECIAL_TOTAL_SMEM_SIZE:
        return launch->request.dynamic_shared + launch->kernel->static_shared_bytes;
    case SPECIAL_SHARED_WINDOW:
        return block->shared_window;
    default:
        return 0;
    }
}

static uint32_t lane_value(Special special, unsigned lane)
{
    uint32_t own = 1U << lane, below = own - 1;
    switch (special) {
    case SPECIAL_LANEMASK_EQ:
        return own;
    case SPECIAL_LANEMASK_LE:
        return below | own;
    case SPECIAL_LANEMASK_LT:
        return below;
    case SPECIAL_LANEMASK_GE:
        return ~below;
    case SPECIAL_LANEMASK_GT:
        return ~(below | own);
    default:
        return lane;
    }
}

void exec_special(const Step *step)
{
    Special special = step->in->mode;
    if (special < SPECIAL_NTID) {
        register_fill(step, step_launch(step)->thread_places[step->warp->index][special].lane);
    } else if (special == SPECIAL_LANEID ||
               (special >= SPECIAL_LANEMASK_EQ && special <= SPECIAL_LANEMASK_GT)) {
        Row row;
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            row.lane[lane] = lane_value(special, lane);
        register_fill(step, row.lane);
    } else {
        register_fill_uniform(step, uniform_value(step->warp, step->in));
    }
}

void exec_local_address(const Step *step)
{
    uint64_t local = ((uint64_t)step->frame->depth << LOCAL_SLOT_BITS) + LOCAL_SLOT_START + step->in->offset;
    if (step->in->space == SPACE_LOCAL) {
        register_fill_uniform(step, local);
        return;
    }
    uint64_t first =
        LOCAL_WINDOW + local + warp_tag(step->warp) + ((uint64_t)WHOLE_FRAME_TAG << ARRAY_TAG_SHIFT);
    Row row;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        row.lane[lane] = first + LANE_TAGS[lane];
    register_fill(step, row.lane);
}

// One instruction being executed by some lanes of a warp.
#pragma once
#include "sim/exec/state.h"

typedef struct {
    Warp *warp;
    const CallFrame *frame;
    const Instruction *in;
    LaneMask lanes;
} Step;

static inline Launch *step_launch(const Step *step)
{
    return step->warp->block->launch;
}

static inline SiteId step_site(const Step *step)
{
    return site_on_device(step->frame->site, step->in);
}

static inline const uint64_t *step_source(const Step *step, unsigned index)
{
    const Row *registers = step->warp->registers + step->frame->register_base;
    return operand_row(step->in->sources[index], registers, step->frame->function->constants)->lane;
}

static inline Step group_step(Warp *warp, const LaneGroup *group)
{
    return (Step){warp, group->frame, &group->frame->function->code[group->pc], group->lanes};
}

static inline EventSource step_event_source(const Step *step, LaneMask lanes)
{
    return (EventSource){step->warp, step->warp->checked, step->warp->counts, step_site(step), lanes};
}

static inline uint64_t size_mask(unsigned bytes)
{
    return bytes >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * bytes) - 1;
}

// Each lane's bit. Loops that go through this table vectorise where shifts would not.
extern const uint64_t LANE_BITS[WARP_SIZE];

typedef struct {
    char text[96];
} ThreadName;

ThreadName thread_name(const Warp *warp, LaneMask lanes); // of the first

// Ends the launch with a finding, and with that sticky error.
void launch_crash(const Step *step, int error, const char *label, const char *message, Cause cause);

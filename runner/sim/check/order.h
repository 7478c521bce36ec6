// Happens-before, as the rest of the checker asks it.
#pragma once
#include "sim/check/check.h"

// A run of actor numbers: the warps of a launch, or one agent between two releases. Actor 0 is nobody.
typedef struct {
    uint32_t first_actor, actor_count;
    Agent *agent;
    uint32_t time;
    CheckedLaunch *launch; // NULL for the agent's own accesses
} Activity;

uint32_t activity_begin(Agent *agent, uint64_t actor_count, CheckedLaunch *launch);
const Activity *activity_of(uint32_t actor);
uint32_t activities_count(void);

// Every actor below the result is ordered before the agent.
uint32_t activities_ordered_below(Agent *agent);

static inline uint64_t agent_key(const Agent *agent)
{
    return UINT64_C(1) << 40 | agent->id;
}

static inline bool launch_has_actor(const CheckedLaunch *launch, uint32_t actor)
{
    return actor - launch->first_actor < launch->actor_count;
}

static inline uint32_t first_actor_of_block(const CheckedLaunch *launch, uint32_t actor)
{
    return actor - (actor - launch->first_actor) % launch->warps_per_block;
}

// A number that the actors of one cluster share. Without clusters, each block is one.
uint32_t cluster_of(const CheckedLaunch *launch, uint32_t actor);

// The narrowest scope that holds two kernels' actors.
Scope scope_between(const CheckedLaunch *launch, uint32_t a, uint32_t b);

void cluster_enter(CheckedBlock *block);
void cluster_leave(CheckedBlock *block);
void clusters_end(CheckedLaunch *launch);

// Whoever makes an access, with what the quick test of order needs close at hand.
typedef struct {
    uint32_t actor, time;
    uint32_t ordered_below;
    uint32_t block_first, block_warps, block_floor, warp_floor;
    CheckedWarp *warp;           // NULL for an agent
    const CheckedLaunch *launch; // likewise
    Agent *agent;
} Viewer;

static inline Viewer viewer_of_warp(CheckedWarp *warp)
{
    const CheckedBlock *block = warp->block;
    return (Viewer){
        .actor = warp->actor,
        .time = warp->time,
        .ordered_below = block->launch->ordered_below,
        .block_first = block->first_actor,
        .block_warps = block->launch->warps_per_block,
        .block_floor = block->floor_for_all,
        .warp_floor = warp->floor,
        .warp = warp,
        .launch = block->launch,
        .agent = block->launch->agent,
    };
}

static inline bool in_viewers_block(const Viewer *viewer, uint32_t actor)
{
    return actor - viewer->block_first < viewer->block_warps;
}

// True only if what the actor did at that time is ordered before all the viewer's lanes. May miss clocks.
static inline bool plainly_ordered(const Viewer *viewer, uint32_t actor, uint32_t time)
{
    return actor < viewer->ordered_below || (in_viewers_block(viewer, actor) && time < viewer->block_floor) ||
           (actor == viewer->actor && time < viewer->warp_floor);
}

// Those of the actor's `lanes` whose accesses at `time` are not ordered before the viewer's `lane`.
LaneMask unordered_lanes(const Viewer *viewer, unsigned lane, uint32_t actor, uint32_t time, LaneMask lanes);

// The same, by what one clock holds.
LaneMask lanes_beyond_clock(const Clock *clock, uint32_t actor, uint32_t time, LaneMask lanes);

// ... or by one layer of all the lane's clocks.
LaneMask lanes_beyond_layer(const Viewer *viewer, unsigned lane, unsigned layer, uint32_t actor,
                            uint32_t time, LaneMask lanes);

LaneOrder *lane_order(CheckedWarp *warp, unsigned lane);

// Adds all that is ordered before the lanes' present, their own accesses included.
void lanes_release(CheckedWarp *warp, LaneMask lanes, Clock **clock);

// The same for one lane, as a new clock that the caller drops.
Clock *lane_snapshot(CheckedWarp *warp, unsigned lane);

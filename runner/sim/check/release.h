// Where releases wait for acquires: the clocks attached to the locations that strong writes touch.
#pragma once
#include "sim/check/order.h"

void releases_free(Table *releases);
void releases_end_block(CheckedBlock *block);
void releases_end_warp(CheckedWarp *warp);

// Brings the lanes' LaneOrder up to date with CheckedWarp.deferred.
void release_settle_reads(CheckedWarp *warp, LaneMask lanes);

// For agents, whose scope is always the system. A write with `continues` extends the release sequence.
Clock *release_observed_by_agent(Agent *agent, uint64_t address);
void release_by_agent(uint64_t address, Clock *published, bool continues, SiteId volatile_writer);

static inline bool order_acquires(Order order)
{
    return order == ORDER_ACQUIRE || order == ORDER_ACQ_REL;
}

static inline bool order_releases(Order order)
{
    return order == ORDER_RELEASE || order == ORDER_ACQ_REL;
}

// Holds each access against the earlier accesses to the same bytes.
#pragma once
#include "sim/check/records.h"

void shadow_range(const Viewer *viewer, Allocation *allocation, size_t offset, size_t size, bool writes,
                  SiteId site);
void shadow_strong(const Viewer *viewer, const Access *access, LaneMask lanes, size_t offset,
                   unsigned strength);

// True if the journal has taken these relaxed updates, whose results nobody uses.
bool shadow_take_updates(const CheckedWarp *warp, const Access *access, LaneMask lanes,
                         const uint64_t offsets[WARP_SIZE], Scope scope);

// Adds an access that is known not to race.
void shadow_record(const Viewer *viewer, Allocation *allocation, size_t offset, size_t size, Record record);

static inline unsigned strength_of(Order order, Scope scope, bool updates)
{
    return order == ORDER_VOLATILE         ? STRENGTH_VOLATILE
           : scope == SCOPE_SYS && updates ? STRENGTH_SYSTEM_UPDATE
                                           : scope;
}

// Whether two accesses cannot race, whatever their order. `later` is the viewer's. PTX counts a volatile
// access as an atomic one, and CUDA C++ does not.
bool morally_strong(const Viewer *viewer, const Allocation *allocation, const Record *earlier,
                    const Record *later);
bool strong_in_ptx(const Viewer *viewer, const Record *earlier, const Record *later);

void shadow_clear(Allocation *allocation);
void shadow_free(Allocation *allocation);

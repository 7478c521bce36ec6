// Holds each access against the earlier accesses to the same bytes.
#pragma once
#include "sim/check/order.h"

void shadow_range(const Viewer *viewer, Allocation *allocation, size_t offset, size_t size, bool writes,
                  SiteId site);
void shadow_strong(const Viewer *viewer, const Access *access, LaneMask lanes, size_t offset,
                   bool is_volatile, Scope scope);

void shadow_clear(Allocation *allocation);
void shadow_free(Allocation *allocation);

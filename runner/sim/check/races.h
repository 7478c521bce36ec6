// From two accesses that race to the finding that explains them.
#pragma once
#include "sim/check/records.h"

// `earlier` holds the lanes that race with the one lane of `later`.
typedef struct {
    Record earlier, later;
    Allocation *allocation;
    size_t offset, size;
    SiteId own_read; // where the later thread, if it writes, has read the element since its last barrier
    bool lacks_proxy_fence; // they are ordered, but the later one is of the async proxy
    bool strong_in_ptx;     // PTX, where volatile is a relaxed atomic, sees no race
    bool ordered_by_sc;     // PTX orders them through fence.sc, and CUDA C++ does not
} Collision;

void races_report(const Viewer *viewer, const Collision *collision);

// Explains the launch's races, while its log is still there.
void races_end_launch(const CheckedLaunch *launch);

// Decides what was undecided, and gives the findings their words. Only the first call does anything.
void races_finish(void);

// How many collisions there have been, reported or not.
uint64_t races_seen(void);

Party party_of(const Record *record);

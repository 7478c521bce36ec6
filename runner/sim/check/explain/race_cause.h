// Why two threads of a launch race, from what the launch's log shows.
#pragma once
#include "finding/finding.h"
#include "sim/check/explain/handover.h"
#include "sim/check/races.h"

// A collision that is kept until its launch ends.
typedef struct {
    Collision collision;
    Allocation allocation; // a copy: a block's shared memory does not last
    RaceSpan span;
    bool missed_barrier; // the earlier thread exited before a barrier that the later one passed
    bool is_update; // both accesses belong to a read and a write that several threads make to the element
} RaceSample;

typedef struct {
    CauseId cause;
    unsigned rank;  // of several explanations of one finding, the highest is given
    SiteId culprit; // the barrier, signal, lock or counter that the cause is about; or NO_SITE
    const char *culprit_label;
    const char *detail; // for the wording
    int rounds[2];
    bool sets_up_mbarrier;         // one of the accesses does
    SiteId barrier, first, second; // the last barrier, and the two accesses in the program's order after it
    uint64_t address, awaited;     // the racing word, and the one that the later thread last waited on
} Diagnosis;

// `handover` is set if the cause is a gap in one; it points into the log.
Diagnosis race_diagnose(const RaceSample *sample, const ThreadAccess sides[2], Handover *handover);

// Whether the second race comes from the first: a broken lock or flag leaves its data unordered too.
bool diagnosis_leads_to(const Diagnosis *root, const Diagnosis *other);

// Whether the remedy for one race is also the remedy for the other, which is in the same kernel.
bool diagnoses_share_remedy(const Diagnosis *a, const Diagnosis *b, bool same_variable);

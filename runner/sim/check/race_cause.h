// Why two threads of a launch race, from what the launch's log shows.
#pragma once
#include "finding/finding.h"
#include "sim/check/handover.h"
#include "sim/check/races.h"

// A collision that is kept until its launch ends.
typedef struct {
    Collision collision;
    Allocation allocation; // a copy: a block's shared memory does not last
    RaceSpan span;
    bool missed_barrier; // the earlier thread exited before a barrier that the later one passed
} RaceSample;

typedef struct {
    CauseId cause;
    unsigned rank;  // of several explanations of one finding, the highest is given
    SiteId culprit; // the barrier, signal, lock or counter that the cause is about; or NO_SITE
    const char *culprit_label;
    int rounds[2];
    SiteId barrier, first, second; // the last barrier, and the two accesses in the program's order after it
} Diagnosis;

// `handover` is set if the cause is a gap in one; it points into the log.
Diagnosis race_diagnose(const RaceSample *sample, const ThreadAccess sides[2], Handover *handover);

// Whether the remedy for one race is also the remedy for the other, which is in the same kernel.
bool diagnoses_share_remedy(const Diagnosis *a, const Diagnosis *b, bool same_variable);

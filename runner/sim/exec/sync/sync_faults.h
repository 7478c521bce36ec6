// Findings about threads that do not all reach a barrier or a warp-wide operation.
#pragma once
#include "sim/exec/step.h"

// A thread at a barrier, and how far it is in a loop around that barrier.
typedef struct {
    Step step;
    SiteId loop;
    uint32_t number; // from 1
} Iteration;

// As finding_open, for a fault that the launch's later ones follow from. `other` may be NULL.
Finding *open_sync_fault(FindingKind kind, const Step *one, const Step *other);

void report_different_iterations(const Iteration *one, const Iteration *other);
void report_second_arrival(const Step *step, unsigned number);
void report_different_counts(const Step *step, unsigned number, unsigned threads);
void report_divergent_barrier(Block *block, const Step *one, const Step *other);
void report_early_exit(Block *block, const Step *waiting);
void note_absent_source(const Step *step, LaneMask mask, unsigned source);
void report_outside_own_mask(const Step *step, LaneMask mask);
void report_odd_width(const Step *step, int width);
void report_missing_lanes(const Step *waiting, LaneMask mask, const Step *absent);

// Gives the finding a picture of where the block's threads are.
void finding_map_block(Finding *finding, const Block *block);

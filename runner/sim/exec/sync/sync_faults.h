// Findings about threads that do not all reach a barrier or a warp-wide operation.
#pragma once
#include "sim/exec/step.h"

void report_divergent_barrier(Block *block, const Step *one, const Step *other);
void report_early_exit(Block *block, const Step *waiting);
void note_absent_source(const Step *step, LaneMask mask, unsigned source);
void report_outside_own_mask(const Step *step, LaneMask mask);
void report_odd_width(const Step *step, int width);
void report_missing_lanes(const Step *waiting, LaneMask mask, const Step *absent);
json_t *block_map(const Block *block);

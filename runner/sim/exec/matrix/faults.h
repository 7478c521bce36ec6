// Findings about how the tensor cores' instructions are called.
#pragma once
#include "sim/exec/step.h"

// The step's lanes are all that will come.
void report_partial_warp(const Step *step);

// False, with a finding, if the lanes differ in that source. `what` names it.
bool require_uniform(const Step *step, unsigned source, const char *what);

void report_tile_pointer(const Step *step, unsigned remainder, Severity severity);
void report_tile_stride(const Step *step, uint64_t bytes);
void report_rows_not_shared(const Step *step, LaneMask lanes);

// `absent` is the number of a warp of the step's warpgroup; `instead` is what that warp executes, or NULL.
void report_partial_warpgroup(const Step *step, unsigned absent, const Step *instead);
void report_descriptors_differ(const Step *step, const Step *other, char matrix);

// `allocation` is where the matrix starts, or NULL.
void report_descriptor_range(const Step *step, char matrix, const Allocation *allocation, int64_t offset);

// The GPU's part of a verdict: repeated native runs, and compute-sanitizer's tools.
#pragma once
#include "judge/subject/built_program.h"

typedef struct GpuWork GpuWork;

// Starts to look for a device and to build for it, beside the simulator's work.
GpuWork *gpu_prepare(Job *job, const Subject *subject);
void gpu_work_free(GpuWork *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GpuWork, gpu_work_free)

// Adds its part to the simulator's verdict. False if a check that was due did not happen.
bool gpu_judge(GpuWork *work, Verdict *verdict, GError **error);

// A built program's turn on the GPU: its plain runs and the sanitizer's, side by side.
#pragma once
#include "judge/build/program.h"
#include "judge/gpu/devices.h"

enum { NATIVE_RUNS = 20 }; // of an exercise, in one process

// Fills in the verdict's GPU part and adds to its findings. False if the GPU could not be had.
bool native_judge(Job *job, const Program *program, const Turn *turn, Verdict *verdict, GError **error);

// A built program's turn on the GPU: its plain runs and the sanitizer's, side by side.
#pragma once
#include "judge/gpu/devices.h"
#include "judge/subject/built_program.h"

// Fills in the verdict's GPU part and adds to its findings. False if the GPU could not be had.
bool native_judge(Job *job, const BuiltProgram *program, const Turn *turn, Verdict *verdict, GError **error);

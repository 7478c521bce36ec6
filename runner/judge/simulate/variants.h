// Code that the preprocessor gives a GPU but not the simulator's build, as under `#if __CUDA_ARCH__ >= 900`.
// Each different version of the user's lines is a variant.
#pragma once
#include "judge/subject/built_program.h"

// Call after the program has been simulated. An answer that has passed so far must pass in every variant
// too. A user's own program gets a note that says what was not checked.
bool variants_judge(Job *job, const BuiltProgram *program, Verdict *verdict, GError **error);

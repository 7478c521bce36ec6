// Definitions that a program needs on the simulator and that none of its objects has.
#pragma once
#include "judge/base/support.h"

// Source, in C or C++, for those of the symbols that a failed link's log names; NULL if there are none.
// - A call of NVIDIA's that the simulator lacks makes the verdict `unchecked`, but only if it is reached.
// - Relocatable device code registers itself through a function that a device link would define.
char *stubs_for(const char *link_log);

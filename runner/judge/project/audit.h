// Finds linked code whose accesses the simulator would not see, or would take for the toolkit's.
#pragma once
#include "judge/base/support.h"

// Whether all code in that object, archive, library or program has instrumentation and line information.
bool audit_is_checkable(const char *path);

// Adds each file in the linker's trace (-t -t) that is not, except for `ours` and the system's libraries.
void audit_link(const char *trace, const Words *system_prefixes, const Words *ours, Words *unchecked);

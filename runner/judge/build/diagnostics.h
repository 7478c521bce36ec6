// What compilers and the linker print, as findings on the user's lines.
#pragma once
#include "judge/build/unit.h"
#include "judge/sandbox/process.h"

// Adds at least one finding to the unit, for a step that failed.
void diagnose_compiler(const Toolchain *toolchain, Unit *unit, const Finished *step, const char *ptx_path);

// Adds at least one finding, for a link that failed.
void diagnose_linker(const Unit *units, size_t count, const Finished *link, FindingList *findings);

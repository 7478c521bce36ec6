// What the compiler's intermediate files and messages show about a unit that has compiled.
#pragma once
#include "judge/build/unit.h"

// Sets the unit's `inputs` and `lines`, and adds a finding if it hides code from the checker.
void inspect_unit(const Toolchain *toolchain, Unit *unit);

// A unit's `resources`, from what `ptxas -v` printed.
json_t *inspect_resources(const char *log);

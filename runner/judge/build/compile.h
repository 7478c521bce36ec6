// Runs the compiler's steps on a unit, in its folder.
#pragma once
#include "judge/build/unit.h"

// Makes the file "product" there, or adds to the unit's findings. False only for trouble of ours.
bool compile_unit(Job *job, Unit *unit, GError **error);

// What nvcc is given to build the unit for that purpose.
Words *compile_flags(const Job *job, const Unit *unit, UnitPurpose purpose);

// `code` is "compute" for PTX alone, or "sm" for machine code.
void compile_add_target(Words *flags, Architecture architecture, const char *code);

char *compile_ptx_path(const Unit *unit);

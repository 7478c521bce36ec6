// Tells code that is wrong from code that only needs a newer GPU than it was compiled for.
#pragma once
#include "judge/build/unit.h"

// For a unit that did not build. If it builds for a newer target, its findings become one that says which.
void newer_target_explain(Job *job, Unit *unit);

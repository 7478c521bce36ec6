// Holds a run's measures to the goals of its case.
#pragma once
#include "book/exercise.h"
#include "judge/base/support.h"

// Adds a finding to `missed` for each goal that is not met. False if a goal's measure was not taken.
bool goals_check(const Exercise *exercise, const Case *c, const json_t *measures, FindingList *missed,
                 GError **error);

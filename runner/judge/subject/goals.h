// Holds a run's measures to the goals of its case.
#pragma once
#include "book/exercise.h"
#include "judge/base/support.h"

// Adds a finding to `missed` for each goal that is not met. False if a goal's measure was not taken.
bool goals_check(const Exercise *exercise, const Case *c, const json_t *measures, FindingList *missed,
                 GError **error);

// The measures that only a run on optimised code takes, which goals_check leaves out. It ends with NULL.
extern const char *const efficiency_measures[];
bool goals_need_efficiency(const Case *c);

// As goals_check, for those measures. `costs` gives them by line, as a verdict's `efficiency` does.
void goals_check_efficiency(const Case *c, const json_t *measures, const json_t *costs, FindingList *missed);

// False also if the measure was not taken.
bool goal_is_met(const Goal *goal, const json_t *measures);

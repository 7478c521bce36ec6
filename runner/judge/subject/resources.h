// The registers and stack frames of a program's optimised build, which the simulator's unoptimised build
// cannot show. Measuring them costs another compile, so it is done only when a run's report calls for it.
#pragma once
#include "judge/build/job.h"

typedef struct BuiltProgram BuiltProgram;
typedef struct ResourceUse ResourceUse; // threads may share it

ResourceUse *resources_new(void);
void resources_free(ResourceUse *use);

// The simulator's settings that state them, or NULL if they have not been measured. Only lent.
json_t *resources_settings(ResourceUse *use);

// Takes the report of a run that was made without those settings, and measures if they could matter to it.
// Sets `*run_again` if they do. False only for trouble of ours.
bool resources_consider(Job *job, const BuiltProgram *program, const json_t *report, bool *run_again,
                        GError **error);

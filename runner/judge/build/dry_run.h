// The commands that nvcc would run, from its --dryrun. Running them ourselves saves its start-up, lets steps
// overlap, and keeps every path out of the shell that nvcc would pass it through.
#pragma once
#include "judge/build/job.h"

// {"environment": {NAME: value}, "steps": [[word]]}, for a source named unit.EXTENSION. Flags that nvcc
// rejects are a set-up error.
json_t *dry_run_ask(Job *job, const char *nvcc, const char *const *flags, const char *extension,
                    GError **error);

// The same for the job's toolchain, cached.
json_t *dry_run_get(Job *job, const char *const *flags, const char *extension, GError **error);

// NAME=value for each variable that its steps need.
void dry_run_environment(const json_t *dry_run, Words *environment);

// The step's words, for that build folder and source.
Words *dry_run_step(const json_t *step, const char *folder, const char *source);

// Whether one of the step's arguments has that suffix.
bool dry_run_step_has(const json_t *step, const char *suffix);

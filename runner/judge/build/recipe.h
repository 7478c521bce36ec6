// The commands that nvcc would run, from its --dryrun. Running them ourselves saves its start-up, lets steps
// overlap, and keeps every path clear of the shell that nvcc would put it through.
#pragma once
#include "judge/job.h"

// Stands for the build folder in a recipe. The source is unit.EXTENSION in it.
#define RECIPE_FOLDER "/WARPBOOK_UNIT"

// {"environment": {NAME: value}, "steps": [[word]]}. Flags that nvcc rejects are a set-up error.
json_t *recipe_ask(Job *job, const char *nvcc, const char *const *flags, const char *extension,
                   GError **error);

// The same for the job's toolchain, remembered.
json_t *recipe_get(Job *job, const char *const *flags, const char *extension, GError **error);

// NAME=value for each variable that its steps need.
void recipe_environment(const json_t *recipe, Words *environment);

// The step's words, for that folder and source.
Words *recipe_step(const json_t *step, const char *folder, const char *source);

// Whether one of its words ends so.
bool recipe_step_has(const json_t *step, const char *suffix);

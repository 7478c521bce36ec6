// The former names of dry_run.h, until their users have moved.
#pragma once
#include "judge/build/dry_run.h"

#define recipe_get dry_run_get
#define recipe_environment dry_run_environment
#define recipe_step dry_run_step
#define recipe_step_has dry_run_step_has

#include "judge/build/job.h" // TRANSITIONAL
#include "judge/judge.h"

#pragma once
#include "judge/judge.h"

// Judges `source` in place of the attempt's file, on the simulator only.
Verdict *variant_judge(Judge *judge, const Attempt *attempt, const char *source, GError **error);

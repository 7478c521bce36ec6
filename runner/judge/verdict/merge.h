// The findings of many runs, as one list: one for each kind and pair of lines.
#pragma once
#include "judge/base/support.h"
#include "judge/verdict/verdict.h"

// Adds one run's findings, whose "consequence_of" counts within that run.
void merge_findings(json_t *merged, const json_t *run);

// Makes them the verdict's findings: each root error with its consequences, then the notes. A wrong result
// is put down to the first other error.
void merge_into_verdict(Verdict *verdict, const json_t *merged);

// What the orders that go wrong, in a verdict's witnesses, say about its bugs.
#pragma once
#include "judge/verdict/verdict.h"

// What the first such order does, such as "hangs"; or NULL.
const char *harm_describe(const Verdict *verdict);

// 0 if the finding has no order that goes wrong.
size_t harm_step_count(const Finding *finding);

// 0 if that step is not in `file`.
int harm_step_line(const Finding *finding, size_t step, const char *file);

// Whether a step reads memory that has no value yet.
bool harm_reads_undefined(const Finding *finding);

// A Verdict as styled text.
#pragma once

#include "judge/verdict.h"
#include "report/text.h"

// Adds the whole verdict: the outcome, each finding with its source lines and pictures, the program's
// output, and what ran.
void report_verdict(Text *text, const Verdict *verdict);

// The same, printed to suit `stream`.
void report_print(const Verdict *verdict, FILE *stream);

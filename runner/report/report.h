// A Verdict as styled text.
#pragma once

#include "judge/verdict/verdict.h"
#include "report/text.h"

// Adds the whole verdict: each finding with its source lines and pictures, the program's output, the outcome
// and what ran.
void report_verdict(Text *text, const Verdict *verdict);

// The same, printed to suit `stream`.
void report_print(const Verdict *verdict, FILE *stream);

// The parts of report_verdict, for the screen to arrange.

// Adds "✗ Failed: shared-race" or the like to the open line.
void report_add_outcome(Text *text, const Verdict *verdict);
// What the simulator and the GPU each found.
void report_judges(Text *text, const Verdict *verdict);
// What happened, the source with `context` lines around each site, and the cause. To keep the cause within
// the text's first `rows` (0 for any), sites after the first two may be put below it.
void report_finding(Text *text, const Verdict *verdict, const Finding *finding, int context, int rows);
void report_pictures(Text *text, const Verdict *verdict, const Finding *finding);
// The findings that the one at index `cause` explains: briefly, but with the picture of a wrong result.
void report_consequences(Text *text, const Verdict *verdict, guint cause);
// Its kind, lines and message only.
void report_finding_briefly(Text *text, const Finding *finding);
void report_output(Text *text, const Verdict *verdict);

// What the program's author would have seen: a failed verdict without its lines, kinds or causes.
#pragma once

#include "judge/verdict/verdict.h"
#include "report/text.h"

// A sentence on the simulator's runs, and one on the GPU's if there were any.
void symptom_render(Text *text, const Verdict *verdict);
// The expected values beside the actual ones, if a result was wrong.
void symptom_render_table(Text *text, const Verdict *verdict);
// The wrong result or the crash of one run, in words; nothing if it had neither.
void symptom_render_result(Text *text, const Verdict *verdict);

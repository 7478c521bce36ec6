// What `run` and `check` share: one attempt, judged and printed.
#pragma once
#include "cli/command.h"
#include "judge/judge.h"

// --seed, --json, --format and --replay.
extern const GOptionEntry judging_option_table[];

// Judges with the options given, showing the stage on a terminal. Prints the verdict, or why there is none.
Verdict *judging_attempt(const Attempt *given);
// The same for the program that a project builds, if `spec` is not NULL.
Verdict *judging_project(const Attempt *given, const ProjectSpec *spec);

// Prints nothing unless the format is text.
void judging_print_debrief(const Exercise *exercise);

// The verdict may be NULL.
ExitStatus judging_status(const Verdict *verdict);

bool judging_prints_json(void);
void judging_print_json(const json_t *json);

// What `run` and `check` share: one attempt, judged and printed.
#pragma once
#include "cli/command.h"
#include "judge/judge.h"

// --seed and --json.
extern const GOptionEntry judging_option_table[];

// Judges with the options given, showing the stage on a terminal. Prints the reason if it returns NULL.
Verdict *judging_attempt(const Attempt *attempt);

ExitStatus judging_print(const Verdict *verdict);
void judging_print_json(const json_t *json);

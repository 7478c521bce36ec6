// The curses workbook.
#pragma once

#include "book/workspace.h"
#include "judge/judge.h"

// Runs until the learner quits. Fails if the terminal cannot show it.
bool tui_run(Workspace *workspace, const JudgeOptions *options, GError **error);

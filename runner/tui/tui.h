// The curses workbook.
#pragma once

#include "book/workspace.h"
#include "judge/judge.h"

// All zero opens the exercise where the learner left off.
typedef struct {
    bool review;
    const Exercise *exercise; // to review; NULL for the drill
} WorkbookStart;

// Runs until the learner quits. Fails if the terminal cannot show it.
bool tui_run(Workspace *workspace, const JudgeOptions *options, WorkbookStart start, GError **error);

// What stderr shows while a verdict is being made: the stage, progress, faults and the program's prompts.
#pragma once
#include "judge/judge.h"

typedef struct {
    enum { LINE_EMPTY, LINE_STATUS, LINE_OUTPUT } holds; // the last line of stderr
    bool is_terminal;
    bool prompts; // the program may be waiting for the user to type
    gint64 simulating_since, shown_at;
    Words *faults; // a line for each that was found
    size_t faults_shown;
} StatusLine;

// Sets the attempt's callbacks. `for_people` is false if stdout is for another program.
void status_line_open(StatusLine *line, Attempt *attempt, bool for_people);
void status_line_close(StatusLine *line, Attempt *attempt);

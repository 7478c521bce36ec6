// compute-sanitizer's tools. They are a second opinion: what they report becomes notes, never errors.
#pragma once
#include "judge/build/job.h"
#include "judge/sandbox/process.h"

enum { SANITIZER_TOOLS = 4 };
extern const char *const sanitizer_tools[SANITIZER_TOOLS];

typedef struct {
    const char *tool;
    const Process *target; // the run to repeat under it

    // Set by sanitizer_run: one or the other.
    FindingList notes;
    char *refusal; // why it did not run
} SanitizerRun;

// A FutureFunction. False only if cancelled.
bool sanitizer_run(Job *job, void *run, GError **error);
void sanitizer_run_clear(SanitizerRun *run);

// Reads what one tool saved and logged, given whether its target ended well. Sites keep the tool's paths.
void sanitizer_read(SanitizerRun *run, const char *xml, const char *log, bool target_ended_well);

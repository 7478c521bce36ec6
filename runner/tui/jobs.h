// Work that needs the judge, in the background. Each job has a thread, and its news comes through the main
// loop.
#pragma once

#include "judge/judge.h"

typedef struct JobPool JobPool;
typedef struct BackgroundJob BackgroundJob;

// The listener may steal `verdict`, `state` and `problem`.
typedef struct {
    bool finished; // the job is gone once this has been heard
    Stage stage;
    Verdict *verdict; // an early one, or the last
    void *state;      // of jobs_start, once finished
    char *problem;    // why it failed
} JobNews;

typedef void JobListener(JobNews *news, void *data);

// `run` is called on the job's thread, and gives a verdict for the last news, or NULL.
typedef struct {
    Verdict *(*run)(Judge *judge, const Attempt *attempt, void *state, GError **error);
    GDestroyNotify free_state; // or NULL
    JobListener *listener;
} JobType;

JobPool *jobs_new(const JudgeOptions *options, void *data);
// Cancels those that are running, and waits until their processes are gone.
void jobs_free(JobPool *jobs);

// The job owns `state`, which may be NULL, as may `path`. `type` must outlive it.
BackgroundJob *jobs_start(JobPool *jobs, const JobType *type, const Exercise *exercise, const char *path,
                          void *state);

// A JobType's `run` that judges the file, with news of each stage.
Verdict *jobs_judge_file(Judge *judge, const Attempt *attempt, void *state, GError **error);

// Nothing more is heard from it.
void jobs_cancel(BackgroundJob *job);

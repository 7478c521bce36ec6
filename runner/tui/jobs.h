// Judging in the background. Each job has a thread, and its news comes through the main loop.
#pragma once

#include "judge/judge.h"

typedef struct Jobs Jobs;
typedef struct Job Job;

// The listener may steal `verdict`, `runs` and `problem`.
typedef struct {
    bool finished; // the job is gone once this has been heard
    Stage stage;
    Verdict *verdict; // an early one, or the last
    json_t *runs[2];  // of a replay
    char *problem;    // why it finished with neither
} News;

typedef void Listener(News *news, void *data);

Jobs *jobs_new(const JudgeOptions *options, void *data);
// Cancels those in hand, and waits until their processes are gone.
void jobs_free(Jobs *jobs);

Job *jobs_judge(Jobs *jobs, const Exercise *exercise, const char *path, Listener *listener);
Job *jobs_replay(Jobs *jobs, const Exercise *exercise, const char *path, const Verdict *verdict,
                 guint finding, Listener *listener);
Job *jobs_prefetch(Jobs *jobs, const Exercise *exercise, Listener *listener);

// Nothing more is heard from it.
void job_cancel(Job *job);

// The steps of one job that run in parallel.
#pragma once
#include "judge/build/job.h"

// A step that runs on another thread, or else when it is waited for.
typedef struct Future Future;
typedef bool (*FutureFunction)(Job *job, void *data, GError **error);

// future_spawn, or future_defer where the options ask for one step at a time.
Future *future_start(Job *job, FutureFunction function, void *data);
Future *future_spawn(Job *job, FutureFunction function, void *data);
Future *future_defer(Job *job, FutureFunction function, void *data);
// Both free the future, which may be NULL. One that is dropped may never run.
bool future_finish(Future *future, GError **error);
void future_drop(Future *future);

// Calls `function` for each index in order of starting, on as many threads as there are cores.
void job_for_each(Job *job, size_t count, void (*function)(size_t index, void *data), void *data);

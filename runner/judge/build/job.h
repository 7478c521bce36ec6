// The work on one attempt: its temporary folders, its threads and what it shares with other attempts.
#pragma once
#include "judge/base/options.h"
#include "judge/build/cache.h"
#include "judge/sandbox/process.h"

typedef struct Judge Judge;
typedef struct Toolchain Toolchain;
typedef struct GpuSurvey GpuSurvey;

struct Judge {
    JudgeOptions options;
    Cleanup *cleanup;
    Cache *cache;
    Toolchain *toolchain;
    Input *input;
    GMutex survey_lock;
    GpuSurvey *survey; // NULL until a GPU is first looked for
};

// The threads of one attempt may share it.
typedef struct {
    Judge *judge;
    GCancellable *cancellable;
    Supervisor supervisor; // for its child processes
    GMutex lock;
    GPtrArray *folders;
} Job;

Job *job_new(Judge *judge, GCancellable *cancellable);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

// A new empty folder that lasts as long as the job; NULL on failure.
const char *job_folder(Job *job, GError **error);

// The start of a cache key: what it is for, our version and the toolchain.
Words *job_key(const Job *job, const char *purpose);

// Makes `path`, and adds the files that it read to `inputs`.
typedef bool (*Builder)(Job *job, const void *data, const char *path, json_t *inputs, GError **error);

// A private copy of a cached file, built if need be, alone in a folder of the job. `inputs` may be NULL.
char *job_cached_file(Job *job, const Words *key, const char *name, Builder build, const void *data,
                      json_t *inputs, GError **error);

// An exercise's driver and the harness under it: built once, then taken from the cache.
#pragma once
#include "book/exercise.h"
#include "judge/build/link.h"

// Each adds the files that it was built from to `inputs`, which may be NULL.

// What a program exercise's answer is linked with.
bool driver_objects(Job *job, const Exercise *exercise, Runtime runtime, Words *objects, json_t *inputs,
                    GError **error);

// The whole program of a kernel exercise, or of any exercise's reference.
char *driver_program(Job *job, const Exercise *exercise, Runtime runtime, json_t *inputs, GError **error);

// One of the harness's files, compiled.
char *driver_harness_object(Job *job, const char *source_name, GError **error);
char *driver_harness_library(Job *job, const char *source_name, GError **error); // a shared one

// A program of the harness's that stands alone.
char *driver_tool(Job *job, const char *source_name, GError **error);

// What one process is asked to run: `runs` rounds over some cases, each round with the next seed.
typedef struct {
    guint32 seed;
    int runs;
    size_t first_case, case_count;
    bool quiet; // it sends no results: compute-sanitizer has its own uses for descriptors
} RunPlan;

// `device_code` is a kernel exercise's compiled answer, or NULL.
void driver_arguments(const Exercise *exercise, const RunPlan *plan, const Unit *device_code, Words *argv);

// What the reference sent on the results channel.
GBytes *driver_reference(Job *job, const Exercise *exercise, const RunPlan *plan, json_t *inputs,
                         GError **error);

char *driver_harness_folder(void);

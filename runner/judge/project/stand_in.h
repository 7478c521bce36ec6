// What runs in place of each compiler that a project's build starts (see harness/intercept.cpp). It runs our
// toolchain with the flags that the simulator or the GPU needs, and records what it made.
//
// The records are a file with a JSON object on each line:
//     {"source": path, "directory": path, "flags": [nvcc's], "failed": bool}
//     {"linked": path, "hash": of the result, "shared": bool, "unchecked": [path], "failed": bool}
#pragma once
#include "judge/build/unit.h"

#define STAND_IN_VARIABLE "WARPBOOK_STAND_IN"          // names this program; without it nothing is replaced
#define STAND_IN_SETTINGS "WARPBOOK_STAND_IN_SETTINGS" // a StandIn, as JSON
#define STAND_IN_NESTED "WARPBOOK_INSIDE_NVCC"
#define STAND_IN_ALL_CUDA "-x=cu" // ends a source's recorded flags if it is CUDA whatever its name

typedef struct {
    UnitPurpose purpose;  // for the simulator, optimised for it, or for a GPU
    int gpu_architecture; // for a GPU
    const char *nvcc, *compiler;
    const char *preload, *records;
    const char *project; // the folder that holds the copy
    Words *nvcc_flags, *instrumentation;
    Words *objects; // to link into each program
    Words *system;  // prefixes of the toolchain's and the system's libraries
} StandIn;

// NAME=value for STAND_IN_SETTINGS.
char *stand_in_variable(const StandIn *stand_in);
void stand_in_clear(StandIn *stand_in);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StandIn, stand_in_clear)

// `words` are the tool's kind, its real path and its own argv. Gives the exit status.
int stand_in_main(char **words);

// The rest is for the two stand-ins. `arguments` lack argv[0].
int stand_in_for_nvcc(const StandIn *stand_in, const char *const *arguments);
int stand_in_for_host(const StandIn *stand_in, bool is_for_c, const char *const *arguments);

// Gives the command's exit status. It prints as we would, unless `output` and `errors` are given.
int stand_in_run(const Words *argv, char **output, char **errors);
void stand_in_record(const StandIn *stand_in, json_t *record); // takes the reference
void stand_in_record_source(const StandIn *stand_in, const char *source, const Words *flags, bool failed);

// Objects to a program, for the simulator or for a GPU.
#pragma once
#include "judge/build/unit.h"

typedef enum {
    RUNTIME_SIMULATOR,
    RUNTIME_GPU,
    RUNTIME_NONE, // for a reference, which never reaches its calls to CUDA or the learner
} Runtime;

typedef struct {
    Runtime runtime;
    const char *const *objects; // ours; or NULL
    const Unit *units;          // the user's
    size_t unit_count;
} Link;

// Makes `program`, or else adds to `findings`. With no units, a failure is a set-up error instead.
bool link_program(Job *job, const Link *link, const char *program, FindingList *findings, GError **error);

// Adds the host compiler's flags that link the simulator.
bool link_add_simulator(Words *argv, GError **error);

// The simulator's library and its link flags.
char *link_simulator_path(void);
char *link_flags_path(void);

// An attempt, built for one judge: compiled, and joined with the exercise's driver if it has one.
#pragma once
#include "judge/build/driver.h"
#include "judge/results.h"
#include "judge/sandbox/process.h"

// An attempt with its files read.
typedef struct {
    const Attempt *attempt;
    const Exercise *exercise; // NULL for a user's own program
    GPtrArray *files;         // of SourceFile
    Flags flags;
    Input *input; // or NULL
} Subject;

typedef struct {
    const Subject *subject;
    int architecture; // 0 for the simulator
    int runs;         // how many seeds the reference must cover

    // Set by program_build.
    Unit *units;      // one for each file
    char *executable; // NULL if it did not build
    json_t *findings; // and why not
    Results *reference;
    json_t *inputs; // the files that all this was made from, for the cache
} Program;

// False only for trouble of ours.
bool program_build(Job *job, Program *program, GError **error);
void program_clear(Program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

void attempt_announce(const Attempt *attempt, Stage stage);

// Builds what needs no answer, for the cache's sake.
bool program_prefetch(Job *job, const Exercise *exercise, int runs, GError **error);

// Its command line, and what a confined run must see. `plan` is for an exercise.
void program_command(const Job *job, const Program *program, Plan plan, Words *argv, Words *reads);

// With the user's paths in place of the copies'.
char *program_rename(const Program *program, const GString *output);
void program_rename_json(const Program *program, json_t *value);

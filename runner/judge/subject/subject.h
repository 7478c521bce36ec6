// What is judged: an answer to an exercise, or a user's own program. The simulator's and the GPU's parts
// of the judge see only this interface.
#pragma once
#include "judge/build/driver.h"
#include "judge/sandbox/process.h"
#include "judge/subject/attempt.h"
#include "judge/subject/results.h"

typedef struct Subject Subject;
typedef struct BuiltProgram BuiltProgram;

// The part of a build that needs none of the judged files.
typedef struct {
    const Subject *subject;
    Runtime runtime;
    int seeds; // how many the reference must cover

    // Set by `prepare`.
    Words *objects;     // to link the judged files with
    char *executable;   // or the whole program, if they are device code that it loads
    Results *reference; // or NULL
    json_t *inputs;     // the files that these were made from, for the cache
} Fixture;

// What the results of a simulated run that exited by itself show.
typedef struct {
    const json_t *measures;    // given
    FindingList *findings;     // the simulator's, to be added to
    FindingList *missed_goals; // to be added to
    bool right;
} SimulatedResults;

// What the results of a process on the GPU show.
typedef struct {
    int runs, wrong_runs;
    Finding *fault; // a finding on the first wrong run, or NULL
} NativeResults;

// Those that give a bool give false for trouble of ours, with `error` set.
typedef struct {
    bool (*prepare)(Job *job, Fixture *fixture, GError **error);
    // Adds the program's arguments, and the paths that it must be able to read.
    void (*add_arguments)(const BuiltProgram *program, const RunPlan *plan, Words *argv, Words *reads);
    // NULL for a case that has no name.
    const char *(*case_name)(const Subject *subject, size_t index);
    bool (*check_simulated)(const BuiltProgram *program, const RunPlan *plan, const Finished *finished,
                            SimulatedResults *results, GError **error);
    bool (*check_native)(const BuiltProgram *program, const RunPlan *plan, const Finished *finished,
                         NativeResults *results, GError **error);
} SubjectMethods;

struct Subject {
    const SubjectMethods *methods;
    const Attempt *attempt;
    bool (*build)(Job *job, BuiltProgram *program, GError **error); // see program_build
    GError *build_failure; // for `build` to give, if it is already known
    const char *id;        // for the verdict; or NULL
    GPtrArray *files;      // of SourceFile
    GPtrArray *headers;    // of SourceFile, then NULL: what an answer may include; or NULL
    char *source_hash;     // NULL: that of `files`
    const char *directory; // that holds its data files, to run in; or NULL
    Flags flags;
    Words *foreign;  // path prefixes of code in the program that is not the user's
    Words *identity; // what else decides its verdict, for the cache; NULL if that cannot be known

    size_t case_count;   // at least 1
    int seeds;           // in the simulated run that has every case in one process; 0 if it needs no such run
    int native_runs;     // in its one process on the GPU
    bool device_only;    // none of the user's host code is compiled or run
    bool self_contained; // it reads and writes no files, so its runs may overlap
    bool has_reference;  // its results are compared with one
    bool may_be_large;   // nobody chose its size for the simulator, so spending a budget is no fault
    bool simulator_only;
    int min_compute_capability;

    Input *fixed_input;        // owned; or NULL
    Input *input;              // or NULL
    gint64 seconds, output_kb; // the default limits on one run
};

// Fails only if a file cannot be read. Clear the subject in either case.
bool subject_open(Subject *subject, Judge *judge, const Attempt *attempt, GError **error);
void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

// The two kinds, with no files yet.
Subject exercise_subject(const Attempt *attempt);
Subject program_subject(const Attempt *attempt, Input *input);

// The GPU that is simulated for it: 80 or 90.
int subject_architecture(const Subject *subject);

// Makes a program_subject the subject of the attempt's project. Its files are known only once it is built.
void project_subject_open(Subject *subject, Judge *judge);

// The limits on one run, on the simulator or the GPU.
Process subject_limits(const Job *job, const Subject *subject);

Fixture fixture_new(const Subject *subject, Runtime runtime, int seeds);
void fixture_clear(Fixture *fixture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)

// The finding for a process on the GPU that a signal or a limit ended; NULL if it exited.
Finding *native_interruption(const Finished *finished);

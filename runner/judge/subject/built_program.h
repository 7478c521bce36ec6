// A subject, built for the simulator or for a GPU: its files compiled, and linked with its fixture.
#pragma once
#include "judge/build/symbols.h"
#include "judge/subject/resources.h"
#include "judge/subject/subject.h"

struct BuiltProgram {
    const Subject *subject;
    UnitPurpose purpose; // for the simulator, a variant or a GPU
    int architecture;    // 0 asks for the one that is simulated for this subject

    // Set by program_build.
    Unit *units;          // one for each file
    char *executable;     // NULL if it did not build
    FindingList findings; // and why not
    Results *reference;
    ResourceUse *resources;
    bool prompts;   // it may read the user's terminal, so its output is passed on as it comes
    json_t *inputs; // the files that all this was made from, for the cache
};

// False only for trouble of ours.
bool program_build(Job *job, BuiltProgram *program, GError **error);
void program_clear(BuiltProgram *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuiltProgram, program_clear)

// Builds the fixture alone, so that it is in the cache.
bool program_prefetch(Job *job, const Subject *subject, GError **error);

// A header that it was built from and that a sandbox would hide, or NULL.
const char *program_undeclared_input(const BuiltProgram *program);

// Whether one of the user's files has a symbol that passes the test.
bool program_has_symbol(const BuiltProgram *program, SymbolTest test);

// Its command line, and what a confined run must see.
void program_command(const Job *job, const BuiltProgram *program, const RunPlan *plan, Words *argv,
                     Words *reads);

// With the user's paths in place of the copies'.
char *program_rename(const BuiltProgram *program, const GString *output);
void program_rename_json(const BuiltProgram *program, json_t *value);

// A subject, built for the simulator or for a GPU: its files compiled, and linked with its fixture.
#pragma once
#include "judge/build/symbols.h"
#include "judge/project/copy.h"
#include "judge/subject/resources.h"
#include "judge/subject/subject.h"

struct BuiltProgram {
    const Subject *subject;
    UnitPurpose purpose; // for the simulator, a variant or a GPU
    int architecture;    // 0 asks for the one that is simulated for this subject

    // Set by program_build.
    Unit *units;             // one for each file
    char *executable;        // NULL if it did not build
    FindingList findings;    // why not; or what of it cannot be checked
    const ProjectCopy *copy; // that it was built in, and runs in; or NULL
    Results *reference;
    ResourceUse *resources;
    bool prompts;   // it may read the user's terminal, so its output is passed on as it comes
    json_t *inputs; // the files that all this was made from, for the cache
};

// False only for trouble of ours.
bool program_build(Job *job, BuiltProgram *program, GError **error);
void program_clear(BuiltProgram *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuiltProgram, program_clear)

// The two steps of a subject's `build`: all of it for loose files, and compiling the units once they are set.
bool program_build_files(Job *job, BuiltProgram *program, GError **error);
bool program_compile_units(Job *job, BuiltProgram *program, GError **error);

// Builds the fixture alone, so that it is in the cache.
bool program_prefetch(Job *job, const Subject *subject, GError **error);

// A header that it was built from and that a sandbox would hide, or NULL.
const char *program_undeclared_input(const BuiltProgram *program);

// Whether one of the user's files has a symbol that passes the test.
bool program_has_symbol(const BuiltProgram *program, SymbolTest test);

// Its command line, and what a confined run must see.
void program_command(const Job *job, const BuiltProgram *program, const RunPlan *plan, Words *argv,
                     Words *reads);

// The limits on one run, and where it runs. `writes` has room for two paths, and must outlive the process.
Process program_process(const Job *job, const BuiltProgram *program, const char **writes);

// One of the user's files that a site names, or NULL.
SourceFile *program_read_cited(const BuiltProgram *program, const char *name);

// With the user's paths in place of the copies'.
char *program_rename(const BuiltProgram *program, const GString *output);
void program_rename_json(const BuiltProgram *program, json_t *value);
void program_rename_findings(const BuiltProgram *program, FindingList *findings);

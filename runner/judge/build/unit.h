// One source file, compiled for one judge. The compiler sees a copy under a plain name, so that no path can
// confuse it; what comes back is renamed to the user's own paths.
#pragma once
#include "judge/build/flags.h"
#include "judge/build/job.h"
#include "judge/build/source_file.h"
#include "sim/model/target.h"

typedef struct {
    const SourceFile *file;
    const Flags *flags;
    bool device_only;
    int architecture; // 90 for a GPU's sm_90; 0 for the simulator
    bool as_asked;    // for the target that the flags name instead, to see whether it builds at all

    // Set by unit_compile.
    const char *folder;
    char *built_in;       // the folder that it was compiled in, which a cached product still names
    char *product;        // an object; for device code alone, PTX or a GPU's cubin. NULL if it did not build
    char *ptx;            // for device code alone
    FindingList findings; // why it did not build
    json_t *inputs;       // the user's headers, for the cache
} Unit;

// False only for trouble of ours.
bool unit_compile(Job *job, Unit *unit, GError **error);
void unit_clear(Unit *unit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unit, unit_clear)

// The path of the copy, by which the product's debug information knows the file.
char *unit_compiled_path(const Unit *unit);

// The text, or every string in the value, with the user's paths in place of the copy's.
char *unit_rename(const Unit *unit, const char *text);
void unit_rename_json(const Unit *unit, json_t *value);
void unit_rename_findings(const Unit *unit, FindingList *findings);

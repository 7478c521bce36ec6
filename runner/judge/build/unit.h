// One source file, compiled for one judge. The compiler sees a copy under a plain name, so that no path can
// confuse it; what comes back is renamed to the user's own paths.
#pragma once
#include "judge/build/flags.h"
#include "judge/build/job.h"
#include "judge/build/source_file.h"

typedef enum {
    UNIT_FOR_SIMULATOR,
    UNIT_VARIANT,   // for the simulator, but preprocessed exactly as for a GPU of that architecture
    UNIT_OPTIMISED, // for the simulator, but optimised as for a GPU, to measure its efficiency
    UNIT_FOR_GPU,
    UNIT_AS_ASKED,  // for the target that the flags name, to see whether it builds at all
    UNIT_LINES,     // only preprocessed, as for a GPU, to set `lines`
    UNIT_RESOURCES, // device code alone, optimised, to set `resources`
} UnitPurpose;

typedef struct {
    const SourceFile *file;
    const Flags *flags;
    bool device_only;
    UnitPurpose purpose;
    Architecture architecture;

    // Set by unit_compile.
    const char *folder;
    char *built_in;       // the folder that it was compiled in, which a cached product still names
    char *product;        // an object; for device code alone, PTX or a GPU's cubin. NULL if it did not build
    char *ptx;            // for device code alone
    FindingList findings; // why it did not build
    json_t *inputs;       // the user's headers, for the cache
    // The user's own lines after preprocessing, as {"SIDE LINE FILE": text}. Under UNIT_FOR_SIMULATOR it is
    // NULL if they are the same in every build.
    json_t *lines;
    // {"registers": {KERNEL: count}, "stack_frames": {FUNCTION: bytes}}, by mangled name; or NULL.
    json_t *resources;
} Unit;

// The same file and flags, not yet compiled.
Unit unit_like(const Unit *unit, UnitPurpose purpose, Architecture architecture);

bool unit_is_for_simulator(const Unit *unit);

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

// The output folder. Every file appears in it whole or not at all, so a run may be killed at any moment.
#pragma once
#include "class/assessment.h"

#include <stdio.h>

#define MARKS_VERDICTS "verdicts"
#define MARKS_HIDDEN_SEED MARKS_VERDICTS "/hidden-seed" // classroom/gradescope/run_autograder writes it too
#define MARKS_SOURCES "collected-sources"
#define MARKS_WORK ".work" // there from the start of a run until it has written everything

typedef struct {
    char *path;    // absolute
    char *scratch; // for the builds; what a killed run leaves there, the next one uses and removes
    int lock;
} MarksFolder;

// Makes the folder if need be, and keeps other runs out of it. `isolated` is for a sandbox without
// bubblewrap: it closes the folder to the sandbox's user, and puts the scratch where that user can reach it.
MarksFolder *marks_folder_open(const char *path, bool isolated, GError **error);
void marks_folder_drop_scratch(const MarksFolder *output);
// Removes what only an unfinished run needs.
void marks_folder_finish(const MarksFolder *output);
void marks_folder_free(MarksFolder *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MarksFolder, marks_folder_free)

// These are thread-safe. `name` is relative to the folder, and its parent is made if need be.
typedef void FileWriter(FILE *file, const void *data);
bool marks_folder_write(const MarksFolder *output, const char *name, FileWriter *writer, const void *data,
                        GError **error);
bool marks_folder_write_bytes(const MarksFolder *output, const char *name, const char *bytes, size_t size,
                              GError **error);
bool marks_folder_has(const MarksFolder *output, const char *name);
void marks_folder_remove(const MarksFolder *output, const char *name);

// Leaves `*seed` as it is if none is recorded.
bool marks_folder_get_hidden_seed(const MarksFolder *output, gint64 *seed, GError **error);
bool marks_folder_put_hidden_seed(const MarksFolder *output, gint64 seed, GError **error);

// Shortens what the program printed.
bool marks_folder_put_assessment(const MarksFolder *output, const char *key, Assessment *assessment,
                                 GError **error);
// From any output folder. The verdict is NULL if it is absent or damaged, or if `key` is NULL.
Verdict *marks_folder_get_verdict(const char *folder, const char *key);
Assessment marks_folder_get_assessment(const char *folder, const char *key);

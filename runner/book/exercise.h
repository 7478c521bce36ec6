// One exercise, as its exercise.yaml describes it. docs/packs.md has the format.
#pragma once
#include "finding/kind.h"

#include <glib.h>

// A driver launches the learner's kernels, or calls their host code; or the exercise has a build of its own.
typedef enum { FORM_KERNEL, FORM_PROGRAM, FORM_PROJECT } ExerciseForm;

// What the learner is asked to do: fix a bug, fill in a stub, or break the starter by hand and then fix it.
typedef enum { TASK_FIX, TASK_WRITE, TASK_SCHEDULE } ExerciseTask;

typedef struct {
    char *measure;
    gint64 at_least; // G_MININT64 where not given
    gint64 at_most;  // G_MAXINT64 where not given
    char *counts;    // what the measure counts, as a plural noun phrase; or NULL
    char *message;   // what was given up
    int line;        // in exercise.yaml, for reporting a measure that no run produced
} Goal;

typedef struct {
    char *name;
    gint64 value;
} Parameter;

typedef struct {
    char *name;
    Parameter *parameters;
    size_t parameter_count;
    Goal *goals; // all that apply: the case's own, and the exercise's on other measures
    size_t goal_count;
    bool is_hidden; // only `grade` and `verify` judge it

    // Only in a project. The files are relative to the exercise's folder, or NULL.
    char **arguments;
    char *input_file, *expected_file;
} Case;

// A floating-point value is right if |actual - expected| <= absolute + relative * |expected|.
typedef struct {
    double absolute, relative;
} Tolerance;

typedef struct Chapter Chapter;

typedef struct {
    char *id;
    const Chapter *chapter;
    char *title;
    ExerciseForm form;
    ExerciseTask task;

    // Relative to the exercise's folder. Each list ends with NULL.
    char **files;        // the learner's; at least one
    const char *file;    // the first of those
    char **provided;     // the instructor's headers, sources and data, which the learner gets too
    char **hidden_files; // data that only the hidden cases get

    char *build, *program; // a project's shell command, and the file that it makes; else NULL

    // All absolute.
    char *directory;
    char *yaml_path;
    char *starter_path;
    char *driver_path;        // NULL in a project
    char *solution_directory; // may not exist
    char *solution_path;      // the model answer; NULL in a pack without one

    KindSet fails_with;
    char **causes; // the ids of the causes that the starter must get; empty if it states none
    Case *cases;   // at least one, then one with no name
    size_t case_count;
    size_t hidden_case_count; // they follow the others in `cases`
    size_t first_case;        // 0, except after exercise_with_one_case
    Tolerance tolerance;
    char **any_order; // outputs whose order is free; this and the other lists end with NULL
    char **nvcc_flags;
    bool simulator_only;
    int min_compute_capability; // 80 for 8.0; 0 for any

    char **hints; // Markdown, like the story and the debrief
    size_t hint_count;
    char *story;
    char *debrief;
} Exercise;

// Loads PACK/exercises/CHAPTER/ID. The caller sets `chapter`.
Exercise *exercise_load(const char *pack, const char *chapter, const char *id, GError **error);
void exercise_free(Exercise *exercise);

const char *exercise_form_name(ExerciseForm form);
const char *exercise_task_name(ExerciseTask task);

// Lower-case letters, digits and hyphens: safe as a folder, a column and an argument.
bool exercise_id_is_valid(const char *id);
bool exercise_file_is_valid(const char *file);

// Whether it has more than one file, and so has a folder of its own in a workspace.
bool exercise_is_lab(const Exercise *exercise);

// The same exercise with only the case at `index`, which may be a hidden one. It borrows everything.
Exercise exercise_with_one_case(const Exercise *exercise, size_t index);

// The instructor's files that a run of its cases gets, relative to its folder. Expected outputs are left out.
char **exercise_given_files(const Exercise *exercise);

// The absolute paths of those that are neither sources nor headers.
char **exercise_data_paths(const Exercise *exercise);

typedef enum { FILE_SOURCE, FILE_HEADER, FILE_DATA } FileRole;
FileRole file_role(const char *name);

// NULL if the case has no goal on that measure.
const Goal *case_goal(const Case *c, const char *measure);

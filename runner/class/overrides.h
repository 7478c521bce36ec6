// The instructor's own decisions: a mark with its reason, or which file answers an exercise.
#pragma once
#include "class/gradebook.h"
#include "class/marks_folder.h"

#define OVERRIDES_FILE "overrides.yaml"

// What a mark's note says of a file that an override names.
#define CHOSEN_BY_STAFF "The course's staff chose %s for %s."

typedef struct Overrides Overrides;

// Reads `given`; or else the file that the marks folder was last given; or else its OVERRIDES_FILE. With none
// of them there are no overrides.
Overrides *overrides_load(const MarksFolder *output, const char *given, GError **error);
void overrides_free(Overrides *overrides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overrides, overrides_free)

// NULL if there are none.
const char *overrides_path(const Overrides *overrides);

// Tells them who is in the class. `id` is the course system's number, or NULL.
void overrides_add_student(Overrides *overrides, const char *name, const char *id);

// Then checks each entry against the class and the gradebook. `other_exercises` are the ids that may be named
// although this run does not grade them. If all is well, the marks folder remembers the file.
bool overrides_resolve(Overrides *overrides, const Gradebook *gradebook, const char *const *other_exercises,
                       GError **error);

// The path in the student's submission that stands for the exercise's file `name`, or NULL.
const char *overrides_file(const Overrides *overrides, const char *student, size_t exercise,
                           const char *name);

// Sets the marks that have points given.
void overrides_apply(const Overrides *overrides, Gradebook *gradebook);

// For marks that were judged elsewhere: fails if a file is named that was not the one judged.
bool overrides_check_files(const Overrides *overrides, const Gradebook *gradebook, GError **error);

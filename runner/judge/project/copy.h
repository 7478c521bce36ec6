// A private copy of a project's folder, in which its build and its program may write what they like.
#pragma once
#include "judge/base/support.h"

typedef struct {
    char *original; // absolute, with no links
    char *top;  // holds the copy, as deep as the original lies below "/", and what it reaches through ".."
    char *root; // the copy
    Words *prebuilt_libraries;  // the shared libraries that were copied
    bool mentions_build_macros; // some file may compile differently for the simulator, or hide code from it
} ProjectCopy;

// Copies `folder` into the empty folder `top`. Of an answer, nothing outside `folder` is copied.
ProjectCopy *project_copy_new(const char *folder, const char *top, bool is_answer, GError **error);
void project_copy_free(ProjectCopy *copy);

// Whether that path is still the compiled file that was copied, which the build should have replaced.
bool project_copy_is_stale(const char *path);

// The text with the copy's path wherever it names the original folder.
char *project_copy_redirect(const ProjectCopy *copy, const char *text);

// The same for an argument of the program, which may also be a relative path to a file that was not copied.
char *project_copy_argument(const ProjectCopy *copy, const char *argument);

// The text with paths relative to the original folder in place of the copy's.
char *project_copy_rename(const ProjectCopy *copy, const char *text);

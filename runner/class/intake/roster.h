// Who has handed in, and which parts of the tree are theirs.
#pragma once
#include "class/intake/tree.h"

// A file, folder or archive of one student's.
typedef struct {
    TreeNode *node;
    char *name;     // as the student named it, without the course system's prefix
    guint64 upload; // the course system's number for it, which grows with time; or 0
} Upload;

typedef struct {
    char *name;         // unique in the roster, and UTF-8
    char *given_name;   // before it was made unique
    const char *system; // "canvas", "moodle", or NULL
    char *id;           // in that system, or NULL
    bool late;
    GArray *uploads; // of Upload
} Submission;

typedef struct {
    TreeNode *tree;
    GPtrArray *submissions; // of Submission, by name
    GPtrArray *ignored;     // of char: the paths that are nobody's work
} Roster;

// With `student`, all of `path` is that student's. `exclude` is the output folder, which is nobody's.
Roster *roster_read(const char *path, const char *student, const char *exclude, GError **error);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

// The same wherever the same students are found.
char *roster_digest(const Roster *roster);

// Whether an open folder or archive holds just what a course system names, for more than one student.
bool roster_is_download(const TreeNode *folder);

// The file that `submit` puts at the top of its zip.
#define SUBMISSION_MANIFEST "warpbook-submission.json"

// A learner's folder: copies of the starters, and progress. Use one from a single thread.
#pragma once
#include "book/assignment.h"
#include "book/milestone.h"

typedef struct Progress Progress;

typedef struct {
    char *root; // absolute
    Book *book;
    Assignment *assignment; // NULL for the whole book
    GPtrArray *exercises;   // of const Exercise: those it holds, in the book's order
    GPtrArray *notices;     // of char: what the learner should be told; whoever shows them empties it
    Progress *progress;
} Workspace;

// The workspace that holds `directory` (NULL for the current one), or NULL. The caller frees it.
char *workspace_locate(const char *directory);

// Just the book that the workspace at `root` (which may be NULL) uses, unless `pack` names another.
Book *workspace_load_book(const char *root, const char *pack, GError **error);

// Makes a workspace, or completes one. Overwrites no file. `pack` and `assignment_path` may be NULL.
Workspace *workspace_create(const char *directory, const char *pack, const char *assignment_path,
                            GError **error);

// Also brings in new starters and restores deleted ones. A `pack` overrides the one it was made with.
Workspace *workspace_open(const char *directory, const char *pack, GError **error);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

// Takes in what another process has recorded since. Every change below does so first.
void workspace_refresh(Workspace *workspace);

const Exercise *workspace_find(const Workspace *workspace, const char *id, GError **error);

// The caller frees these. The folder of the learner's copies, relative to the root:
char *workspace_folder(const Exercise *exercise);

// The learner's first file, relative to the root and absolute.
char *workspace_file(const Workspace *workspace, const Exercise *exercise);
char *workspace_path(const Workspace *workspace, const Exercise *exercise);

// The bytes of all the learner's files for it, one after the other: what a verdict's `source_hash` is of.
char *workspace_read_answer(const Workspace *workspace, const Exercise *exercise, size_t *size,
                            GError **error);

// Whether any of those files differs from its starter.
bool workspace_is_edited(const Workspace *workspace, const Exercise *exercise);

// Whether the file, as it is now, has passed. It reads the file.
bool workspace_is_done(const Workspace *workspace, const Exercise *exercise);

// Records a pass or a fail of the very text that was judged. An unchecked run records nothing.
bool workspace_record(Workspace *workspace, const Exercise *exercise, const char *source, size_t size,
                      bool passed, GError **error);

// Where the learner left off, else the first pending exercise, else the first.
const Exercise *workspace_current(const Workspace *workspace);
bool workspace_set_current(Workspace *workspace, const Exercise *exercise, GError **error);

// The first pending exercise after `after` (NULL: from the start), wrapping round; NULL when all are done.
const Exercise *workspace_next_pending(const Workspace *workspace, const Exercise *after);

// The error says why not: the assignment withholds them, or the pack has none.
// The second takes a NULL workspace too.
bool workspace_offers_hints(const Workspace *workspace, const Exercise *exercise, GError **error);
bool workspace_offers_solution(const Workspace *workspace, const Exercise *exercise, GError **error);

size_t workspace_hints_shown(const Workspace *workspace, const Exercise *exercise);
// Shows one more, if there is one.
bool workspace_reveal_hint(Workspace *workspace, const Exercise *exercise, GError **error);

// In guided mode every finding is shown at once, with no guess.
bool workspace_is_guided(const Workspace *workspace);
bool workspace_set_guided(Workspace *workspace, bool guided, GError **error);

bool workspace_reached(const Workspace *workspace, const Exercise *exercise, Milestone milestone);
bool workspace_record_milestone(Workspace *workspace, const Exercise *exercise, Milestone milestone,
                                GError **error);

// The learner has had no hint or other aid with this exercise, and has never passed it.
bool workspace_is_unaided(const Workspace *workspace, const Exercise *exercise);

// `bug` is the fingerprint of a finding that the learner has found.
bool workspace_has_found(const Workspace *workspace, const Exercise *exercise, const char *bug);
bool workspace_record_found(Workspace *workspace, const Exercise *exercise, const char *bug, GError **error);
// How many bugs they found while unaided.
int workspace_found_unaided(const Workspace *workspace, const Exercise *exercise);

// For lists: "2 found unaided, won as scheduler", or "" if there is nothing to say. The caller frees it.
char *workspace_achievements(const Workspace *workspace, const Exercise *exercise);

bool workspace_record_review(Workspace *workspace, const Exercise *exercise, const char *patch, bool right,
                             GError **error);

// Puts the starter back, and hides its findings again.
// `*backup` is where the learner's text went, or NULL if nothing was edited.
bool workspace_reset(Workspace *workspace, const Exercise *exercise, char **backup, GError **error);

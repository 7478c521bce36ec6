// Owns the temporary folder. A small process waits for this one to end, however it ends, and then kills the
// children that are left and removes the folder.
#pragma once
#include "judge/support.h"

typedef struct Janitor Janitor;

// Starts nothing until a folder is asked for.
Janitor *janitor_new(const char *parent);
void janitor_free(Janitor *janitor);

// A new empty folder; NULL on failure.
char *janitor_folder(Janitor *janitor, GError **error);
void janitor_remove(const char *folder);

// For a child between fork and exec, so that no moment leaves it unlisted. It needs a folder made before.
void janitor_enlist_self(const Janitor *janitor);
void janitor_dismiss(const Janitor *janitor, pid_t group);

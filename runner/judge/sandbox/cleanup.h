// Owns the temporary folder. A small shell process waits for this program to end, however it ends, and then
// kills the children that are left and removes the folder.
#pragma once
#include <glib.h>
#include <sys/types.h>

typedef struct Cleanup Cleanup;

// Starts nothing until a folder is asked for.
Cleanup *cleanup_new(const char *parent);
void cleanup_free(Cleanup *cleanup);

// A new empty folder; NULL on failure.
char *cleanup_make_folder(Cleanup *cleanup, GError **error);

// A child registers its own process group between fork and exec, so that it never runs unregistered.
// cleanup_make_folder must have been called before.
void cleanup_register_self(const Cleanup *cleanup);
void cleanup_unregister(const Cleanup *cleanup, pid_t group);

// Removes a folder and its contents now, without following links.
void remove_tree(const char *folder);

// Notices when the contents of any of some files change, however they were saved.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct FileWatch FileWatch;

// `changed` is called from the main loop, and from watch_check.
FileWatch *watch_new(char **paths, void (*changed)(void *data), void *data);
void watch_free(FileWatch *watch);

// Looks now. True if a file had changed.
bool watch_check(FileWatch *watch);

// The files when they were last looked at, one after the other, with a NUL after them; NULL if one could not
// be read.
const char *watch_contents(const FileWatch *watch, size_t *size);
// One of them, in the order of `paths`; NULL likewise.
const char *watch_text(const FileWatch *watch, size_t index);
// Why one could not be read, or NULL.
const GError *watch_trouble(const FileWatch *watch);

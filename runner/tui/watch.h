// Notices when a file's contents change, however it was saved.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct FileWatch FileWatch;

// `changed` is called from the main loop, and from watch_check.
FileWatch *watch_new(const char *path, void (*changed)(void *data), void *data);
void watch_free(FileWatch *watch);

// Looks now. True if the file had changed.
bool watch_check(FileWatch *watch);

// The file when it was last looked at, with a NUL after it; NULL if it could not be read.
const char *watch_contents(const FileWatch *watch, size_t *size);
// Why it could not be read, or NULL.
const GError *watch_trouble(const FileWatch *watch);

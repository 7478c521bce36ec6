// Notices when a file's contents change, however it was saved.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Watch Watch;

// `changed` is called from the main loop, and from watch_check.
Watch *watch_new(const char *path, void (*changed)(void *data), void *data);
void watch_free(Watch *watch);

// Looks now. True if the file had changed.
bool watch_check(Watch *watch);

// The file when it was last looked at, with a NUL after it; NULL if it could not be read.
const char *watch_contents(const Watch *watch, size_t *size);
// Why it could not be read, or NULL.
const GError *watch_trouble(const Watch *watch);

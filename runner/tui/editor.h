#pragma once

#include <glib.h>
#include <stdbool.h>

// Opens the learner's editor at that line, on our terminal, and waits for it.
bool editor_run(const char *path, int line, GError **error);

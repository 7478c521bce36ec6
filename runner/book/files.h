// Reading the files that users bring.
#pragma once
#include <glib.h>
#include <stdbool.h>

enum { FILE_SIZE_LIMIT = 1 << 20 };

// The bytes of a regular file of at most FILE_SIZE_LIMIT, then a NUL. `size` may be NULL.
// Failures of the system are G_FILE_ERRORs.
char *files_read(const char *path, size_t *size, GError **error);

// Drops a BOM and turns CRLF into LF, in place, so that editors and git make no difference.
size_t files_normalize(char *text, size_t size);

// files_read, then files_normalize.
char *files_read_text(const char *path, GError **error);

// Writes FOLDER/NAME, and makes the folders on the way to it. `mode` is for a new file.
bool files_write_below(const char *folder, const char *name, const char *bytes, size_t size, int mode,
                       GError **error);

// Sets `*error` to "cannot ACTION PATH: reason" from errno, and returns false.
bool files_fail(GError **error, const char *action, const char *path);

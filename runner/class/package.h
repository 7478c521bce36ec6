// A set of files to hand to somebody, as a zip or a folder.
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct Package Package;

// `top` is the folder that holds everything within a zip, or NULL.
Package *package_new(const char *top);
void package_free(Package *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_free)

// Each replaces what had that name before.
void package_add_bytes(Package *package, const char *name, const char *bytes, size_t size);
void package_add_text(Package *package, const char *name, const char *text);
// A file, or a folder's visible files at any depth. Links are followed.
bool package_add_path(Package *package, const char *name, const char *path, GError **error);

bool package_is_zip_name(const char *path);
// Replaces an older zip, but nothing else.
bool package_write_zip(const Package *package, const char *path, GError **error);
// The folder must be new or empty.
bool package_write_folder(const Package *package, const char *path, GError **error);

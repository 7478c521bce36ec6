// The right to change a workspace. One process holds it at a time, and each file appears whole or not at all.
#pragma once
#include <glib.h>
#include <stdbool.h>

#define STATE_FOLDER ".warpbook"

typedef struct Store Store;

typedef enum {
    STORE_IF_ABSENT, // leaves an existing file alone, and succeeds
    STORE_REPLACE,   // is on the disk when the call returns
} StoreMode;

Store *store_lock(const char *root, GError **error);
void store_unlock(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_unlock)

// Names are relative to the workspace. Missing folders are made.
bool store_write(Store *store, const char *name, const char *bytes, size_t size, StoreMode mode,
                 GError **error);
// Writes nothing if the file has that text already.
bool store_write_text(Store *store, const char *name, const char *text, StoreMode mode, GError **error);
bool store_move(Store *store, const char *from, const char *to, GError **error); // never over another file
void store_link(Store *store, const char *name, const char *target); // if the file system has links
bool store_has(const Store *store, const char *name);

// The first of STEM.1SUFFIX, STEM.2SUFFIX and so on that is free.
char *store_unused_name(const Store *store, const char *stem, const char *suffix);

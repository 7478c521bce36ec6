// Reads the entries of a zip or tar archive in any order, although libarchive only reads forwards.
#pragma once
#include <glib.h>
#include <locale.h>
#include <stdbool.h>

#define ARCHIVE_READ_ERROR g_quark_from_static_string("warpbook-archive")
enum { READ_FAILED, READ_TOO_BIG };

typedef enum { ENTRY_FILE, ENTRY_FOLDER, ENTRY_SPECIAL } ArchiveEntryKind;

typedef struct {
    char *path; // perhaps not UTF-8
    ArchiveEntryKind kind;
    guint64 size; // as the archive states it
} ArchiveEntry;

typedef struct {
    guint entries;
    guint64 unpacked_bytes;
} ArchiveLimits;

typedef struct Archive Archive;

// Lists the archive that is in the file at `path` or, if that is NULL, in `bytes`.
Archive *archive_open(const char *path, GBytes *bytes, ArchiveLimits limits, GError **error);
void archive_close(Archive *archive);

// NULL past the last entry.
const ArchiveEntry *archive_entry_at(const Archive *archive, guint index);

// Reads no more than `limit` bytes, whatever size the archive states.
GBytes *archive_contents(Archive *archive, guint index, size_t limit, GError **error);

// Sets READ_TOO_BIG, and returns NULL.
void *read_fail_too_big(GError **error, size_t limit);

// libarchive converts names to and from the thread's locale, which need not be UTF-8.
typedef locale_t SavedLocale;
SavedLocale archive_use_utf8(void);
void archive_restore_locale(SavedLocale saved);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(SavedLocale, archive_restore_locale, NULL)

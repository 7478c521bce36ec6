#include "class/intake/archive.h"

#include <archive.h>
#include <archive_entry.h>

enum { BLOCK_BYTES = 1 << 14, CACHED_ENTRY_BYTES = 256 << 10, CACHE_BYTES = 64 << 20 };

typedef struct {
    ArchiveEntry entry;
    GBytes *cached; // or NULL
    bool visited;   // caching it has been tried
} ListedEntry;

// Going back means reading from the start again, so small files are cached as the reader passes them.
struct Archive {
    char *path;
    GBytes *bytes;
    GArray *entries; // of ListedEntry
    struct archive *reader;
    guint next; // the entry whose header the reader gives next
    size_t cached_bytes;
};

SavedLocale archive_use_utf8(void)
{
    // Making a locale reads its files, and that for each entry took most of the time of reading a zip.
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return utf8 ? uselocale(utf8) : NULL;
}

void archive_restore_locale(SavedLocale saved)
{
    uselocale(saved);
}

void *read_fail_too_big(GError **error, size_t limit)
{
    g_set_error(error, ARCHIVE_READ_ERROR, READ_TOO_BIG, "it is larger than the limit of %zu MB",
                limit >> 20);
    return NULL;
}

static void stop_reading(Archive *archive)
{
    g_clear_pointer(&archive->reader, archive_read_free);
}

static bool reader_failed(Archive *archive, GError **error)
{
    const char *reason = archive_error_string(archive->reader);
    g_autofree char *valid = g_utf8_make_valid(reason ? reason : "the archive is damaged", -1);
    g_set_error_literal(error, ARCHIVE_READ_ERROR, READ_FAILED, g_strchomp(valid));
    stop_reading(archive);
    return false;
}

static bool start_reading(Archive *archive, GError **error)
{
    stop_reading(archive);
    struct archive *reader = archive->reader = archive_read_new();
    archive->next = 0;
    archive_read_support_format_zip(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    int status = archive->path ? archive_read_open_filename(reader, archive->path, BLOCK_BYTES)
                               : archive_read_open_memory(reader, g_bytes_get_data(archive->bytes, NULL),
                                                          g_bytes_get_size(archive->bytes));
    return status == ARCHIVE_OK || reader_failed(archive, error);
}

static char *path_of(struct archive *reader, struct archive_entry *header)
{
    const char *path = archive_entry_pathname(header);
    if (!path)
        return g_strdup("?");
    // The zip format's own code page, for names that are not UTF-8.
    bool legacy = archive_format(reader) == ARCHIVE_FORMAT_ZIP && !g_utf8_validate(path, -1, NULL);
    char *converted = legacy ? g_convert(path, -1, "UTF-8", "CP437", NULL, NULL, NULL) : NULL;
    return converted ? converted : g_strdup(path);
}

static ArchiveEntryKind kind_of(struct archive_entry *header)
{
    mode_t type = archive_entry_hardlink(header) ? AE_IFLNK : archive_entry_filetype(header);
    return type == AE_IFREG ? ENTRY_FILE : type == AE_IFDIR ? ENTRY_FOLDER : ENTRY_SPECIAL;
}

// Skipping an entry of a compressed tar unpacks it, so the limits are checked before each skip.
static bool list_entries(Archive *archive, ArchiveLimits limits, GError **error)
{
    guint64 stated = 0;
    struct archive_entry *header = NULL;
    for (int status; (status = archive_read_next_header(archive->reader, &header)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return reader_failed(archive, error);
        ListedEntry listed = {.entry = {path_of(archive->reader, header), kind_of(header),
                                        (guint64)archive_entry_size(header)}};
        g_array_append_val(archive->entries, listed);
        if (archive->entries->len > limits.entries) {
            g_set_error(error, ARCHIVE_READ_ERROR, READ_TOO_BIG, "it has more than %u entries",
                        limits.entries);
            return false;
        }
        if (!g_uint64_checked_add(&stated, stated, listed.entry.size) ||
            MAX(stated, (guint64)archive_filter_bytes(archive->reader, 0)) > limits.unpacked_bytes) {
            g_set_error(error, ARCHIVE_READ_ERROR, READ_TOO_BIG, "it expands to more than %u MB",
                        (guint)(limits.unpacked_bytes >> 20));
            return false;
        }
    }
    stop_reading(archive);
    return true;
}

static void listed_entry_clear(ListedEntry *listed)
{
    g_free(listed->entry.path);
    g_bytes_unref(listed->cached);
}

Archive *archive_open(const char *path, GBytes *bytes, ArchiveLimits limits, GError **error)
{
    g_auto(SavedLocale) locale G_GNUC_UNUSED = archive_use_utf8();
    Archive *archive = g_new(Archive, 1);
    *archive = (Archive){.path = g_strdup(path),
                         .bytes = path ? NULL : g_bytes_ref(bytes),
                         .entries = g_array_new(false, false, sizeof(ListedEntry))};
    g_array_set_clear_func(archive->entries, (GDestroyNotify)listed_entry_clear);
    if (start_reading(archive, error) && list_entries(archive, limits, error))
        return archive;
    archive_close(archive);
    return NULL;
}

void archive_close(Archive *archive)
{
    stop_reading(archive);
    g_array_unref(archive->entries);
    g_bytes_unref(archive->bytes);
    g_free(archive->path);
    g_free(archive);
}

const ArchiveEntry *archive_entry_at(const Archive *archive, guint index)
{
    return index < archive->entries->len ? &g_array_index(archive->entries, ListedEntry, index).entry : NULL;
}

// After a failure the reader is stopped.
static GBytes *read_current(Archive *archive, size_t limit, GError **error)
{
    g_autoptr(GByteArray) contents = g_byte_array_new();
    guint8 block[BLOCK_BYTES];
    la_ssize_t count = 0;
    while (contents->len <= limit && (count = archive_read_data(archive->reader, block, sizeof block)) > 0)
        g_byte_array_append(contents, block, (guint)count);
    if (count == 0)
        return g_byte_array_free_to_bytes(g_steal_pointer(&contents));
    if (count < 0)
        reader_failed(archive, error);
    else
        read_fail_too_big(error, limit);
    stop_reading(archive);
    return NULL;
}

// Hidden folders such as .git hold many small files, and no answers.
static void cache_current(Archive *archive, ListedEntry *listed)
{
    const ArchiveEntry *entry = &listed->entry;
    if (listed->visited || entry->kind != ENTRY_FILE || entry->size > CACHED_ENTRY_BYTES ||
        archive->cached_bytes > CACHE_BYTES || strstr(entry->path, "/."))
        return;
    listed->visited = true;
    listed->cached = read_current(archive, CACHED_ENTRY_BYTES, NULL);
    archive->cached_bytes += listed->cached ? g_bytes_get_size(listed->cached) : CACHED_ENTRY_BYTES;
}

GBytes *archive_contents(Archive *archive, guint index, size_t limit, GError **error)
{
    g_auto(SavedLocale) locale G_GNUC_UNUSED = archive_use_utf8();
    ListedEntry *entries = (ListedEntry *)archive->entries->data;
    while (!entries[index].cached) {
        if ((!archive->reader || archive->next > index) && !start_reading(archive, error))
            return NULL;
        struct archive_entry *header = NULL;
        int status = archive_read_next_header(archive->reader, &header);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            reader_failed(archive, error);
            return NULL;
        }
        guint current = archive->next++;
        cache_current(archive, &entries[current]);
        if (current == index && archive->reader && !entries[index].cached)
            return read_current(archive, limit, error);
    }
    GBytes *cached = entries[index].cached;
    return g_bytes_get_size(cached) <= limit ? g_bytes_ref(cached) : read_fail_too_big(error, limit);
}

// An entry: the SHA-256 of the rest, a line of JSON with its inputs and notes, then the content.
#include "judge/build/cache.h"

#include <glib/gstdio.h>
#include <utime.h>

enum { SUM_LENGTH = 64, TRIMS_PER_FILL = 16 };

struct Cache {
    char *folder;
    gint64 max_bytes;
    GMutex lock;
    GCond released;
    GHashTable *claimed;
};

Cache *cache_new(const char *folder, gint64 max_bytes)
{
    Cache *cache = g_new0(Cache, 1);
    cache->folder = g_strdup(folder);
    cache->max_bytes = max_bytes;
    g_mutex_init(&cache->lock);
    g_cond_init(&cache->released);
    cache->claimed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return cache;
}

void cache_free(Cache *cache)
{
    g_hash_table_unref(cache->claimed);
    g_cond_clear(&cache->released);
    g_mutex_clear(&cache->lock);
    g_free(cache->folder);
    g_free(cache);
}

void cache_entry_clear(CacheEntry *entry)
{
    g_clear_pointer(&entry->content, g_bytes_unref);
    g_clear_pointer(&entry->inputs, json_decref);
    g_clear_pointer(&entry->notes, json_decref);
}

void cache_add_input(json_t *inputs, const char *path)
{
    // One that cannot be read gets a hash that never matches.
    g_autofree char *hash = hash_file(path);
    g_autofree char *escaped = g_strescape(path, NULL);
    json_object_set_new(inputs, escaped, json_string(hash ? hash : "unreadable"));
}

static bool inputs_unchanged(json_t *inputs)
{
    const char *escaped;
    json_t *expected;
    json_object_foreach(inputs, escaped, expected)
    {
        g_autofree char *path = g_strcompress(escaped);
        g_autofree char *hash = hash_file(path);
        if (!hash || g_strcmp0(hash, json_string_value(expected)) != 0)
            return false;
    }
    return true;
}

static char *sum_of(const char *bytes, size_t size)
{
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
}

bool cache_get(Cache *cache, const char *key, CacheEntry *entry)
{
    g_autofree char *path = g_build_filename(cache->folder, key, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || size < SUM_LENGTH)
        return false;
    const char *rest = bytes + SUM_LENGTH;
    g_autofree char *sum = sum_of(rest, size - SUM_LENGTH);
    const char *line_end = strchr(rest, '\n');
    if (memcmp(sum, bytes, SUM_LENGTH) != 0 || !line_end)
        return false;
    json_auto_t *header = json_loadb(rest, (size_t)(line_end - rest), 0, NULL);
    if (!header || !inputs_unchanged(json_object_get(header, "inputs")))
        return false;
    entry->content = g_bytes_new(line_end + 1, size - (size_t)(line_end + 1 - bytes));
    entry->inputs = json_incref(json_object_get(header, "inputs"));
    entry->notes = json_incref(json_object_get(header, "notes"));
    g_utime(path, NULL);
    return true;
}

void cache_put(Cache *cache, const char *key, const CacheEntry *entry)
{
    json_auto_t *header = json_pack("{sO* sO*}", "inputs", entry->inputs, "notes", entry->notes);
    g_autofree char *line = json_dumps(header, JSON_COMPACT);
    if (!line)
        return;
    g_autoptr(GString) bytes = g_string_new(line);
    g_string_append_c(bytes, '\n');
    if (entry->content)
        g_string_append_len(bytes, g_bytes_get_data(entry->content, NULL),
                            (gssize)g_bytes_get_size(entry->content));
    g_autofree char *sum = sum_of(bytes->str, bytes->len);
    g_string_prepend(bytes, sum);

    g_autofree char *path = g_build_filename(cache->folder, key, NULL);
    g_mkdir_with_parents(cache->folder, 0700);
    g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
    // Listing the folder is slow, so it is done with a probability proportional to the bytes just written.
    if (g_random_double() * (double)cache->max_bytes < (double)bytes->len * TRIMS_PER_FILL)
        cache_trim(cache);
}

json_t *cache_get_json(Cache *cache, const char *key)
{
    g_auto(CacheEntry) entry = {0};
    return cache_get(cache, key, &entry) ? g_steal_pointer(&entry.notes) : NULL;
}

void cache_put_json(Cache *cache, const char *key, json_t *value, json_t *inputs)
{
    cache_put(cache, key, &(CacheEntry){.inputs = inputs, .notes = value});
}

void cache_claim(Cache *cache, const char *key)
{
    g_mutex_lock(&cache->lock);
    while (g_hash_table_contains(cache->claimed, key))
        g_cond_wait(&cache->released, &cache->lock);
    g_hash_table_add(cache->claimed, g_strdup(key));
    g_mutex_unlock(&cache->lock);
}

void cache_release(Cache *cache, const char *key)
{
    g_mutex_lock(&cache->lock);
    g_hash_table_remove(cache->claimed, key);
    g_cond_broadcast(&cache->released);
    g_mutex_unlock(&cache->lock);
}

typedef struct {
    char *path;
    gint64 used, size;
} CacheFile;

static int newest_first(const void *a, const void *b)
{
    const CacheFile *left = a, *right = b;
    return (left->used < right->used) - (left->used > right->used);
}

void cache_trim(Cache *cache)
{
    g_autoptr(GDir) listing = g_dir_open(cache->folder, 0, NULL);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(CacheFile));
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        CacheFile file = {g_build_filename(cache->folder, name, NULL), 0, 0};
        GStatBuf status;
        if (g_lstat(file.path, &status) == 0) {
            file.used = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
            file.size = status.st_size;
        }
        g_array_append_val(all, file);
    }
    g_array_sort(all, newest_first);
    gint64 total = 0;
    for (guint i = 0; i < all->len; i++) {
        CacheFile *file = &g_array_index(all, CacheFile, i);
        total += file->size;
        if (total > cache->max_bytes / 4 * 3)
            g_unlink(file->path);
        g_free(file->path);
    }
}

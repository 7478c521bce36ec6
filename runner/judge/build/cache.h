// Built things by the hash of what went into them. An entry is one file, written atomically and checked when
// read, so any number of processes may share the folder; a damaged or unwritable cache only costs time.
#pragma once
#include "judge/base/support.h"

typedef struct Cache Cache;

typedef struct {
    GBytes *content;
    json_t *inputs; // path to SHA-256: the files that it was made from, beyond what the key covers
    json_t *notes;  // the caller's own
} CacheEntry;

Cache *cache_new(const char *folder, gint64 max_bytes);
void cache_free(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_free)

// False if it is absent or damaged, or one of its inputs has changed.
bool cache_get(Cache *cache, const char *key, CacheEntry *entry);
void cache_put(Cache *cache, const char *key, const CacheEntry *entry);
void cache_entry_clear(CacheEntry *entry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CacheEntry, cache_entry_clear)

// Entries that are only JSON. `inputs` may be NULL.
json_t *cache_get_json(Cache *cache, const char *key);
void cache_put_json(Cache *cache, const char *key, json_t *value, json_t *inputs);

void cache_add_input(json_t *inputs, const char *path);

// Keeps this process's threads from building one thing twice.
void cache_claim(Cache *cache, const char *key);
void cache_release(Cache *cache, const char *key);

// Drops the entries used longest ago until the folder is well within its size.
void cache_trim(Cache *cache);

#include "judge/build/job.h"

#include "book/paths.h"
#include "judge/build/toolchain.h"
#include "judge/sandbox/process.h"

enum { SHADOW_FACTOR = 16 }; // the checker's memory for each byte of the program's

static void remove_folder(void *folder)
{
    remove_tree(folder);
    g_free(folder);
}

Job *job_new(Judge *judge, GCancellable *cancellable)
{
    Job *job = g_new0(Job, 1);
    job->judge = judge;
    job->cancellable = cancellable;
    MemoryCap *memory =
        memory_cap_new(DEFAULT_MEMORY_CAP_MB + SHADOW_FACTOR * judge->options.limits.memory_mb);
    job->supervisor =
        (Supervisor){judge->cleanup, judge->options.sandbox, cancellable, memory, judge->options.interrupted};
    g_mutex_init(&job->lock);
    job->folders = g_ptr_array_new_with_free_func(remove_folder);
    return job;
}

void job_free(Job *job)
{
    g_ptr_array_unref(job->folders);
    memory_cap_free(job->supervisor.memory);
    g_mutex_clear(&job->lock);
    g_free(job);
}

const char *job_folder(Job *job, GError **error)
{
    char *folder = cleanup_make_folder(job->judge->cleanup, error);
    if (folder) {
        g_mutex_lock(&job->lock);
        g_ptr_array_add(job->folders, folder);
        g_mutex_unlock(&job->lock);
    }
    return folder;
}

Words *job_key(const Job *job, const char *purpose)
{
    Words *key = words_new();
    words_add(key, purpose, warpbook_version, job->judge->toolchain->fingerprint, NULL);
    return key;
}

char *job_cached_file(Job *job, const Words *key, const char *name, Builder build, const void *data,
                      json_t *inputs, GError **error)
{
    const char *folder = job_folder(job, error);
    if (!folder)
        return NULL;
    Cache *cache = job->judge->cache;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *hash = hash_words(key);
    g_auto(CacheEntry) entry = {0};

    cache_claim(cache, hash);
    bool found = cache_get(cache, hash, &entry);
    if (!found)
        entry.inputs = json_object();
    bool built =
        !found && build(job, data, path, entry.inputs, error) && (entry.content = file_bytes(path, error));
    if (built)
        cache_put(cache, hash, &entry);
    cache_release(cache, hash);

    if (found ? !process_write_file(path, entry.content, error) : !built)
        return NULL;
    if (inputs)
        json_object_update(inputs, entry.inputs);
    return g_steal_pointer(&path);
}

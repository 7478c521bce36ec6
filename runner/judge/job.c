#include "judge/job.h"

#include "book/paths.h"
#include "judge/build/toolchain.h"
#include "judge/sandbox/process.h"

static void remove_folder(void *folder)
{
    janitor_remove(folder);
    g_free(folder);
}

Job *job_new(Judge *judge, GCancellable *cancellable)
{
    Job *job = g_new0(Job, 1);
    job->judge = judge;
    job->cancellable = cancellable;
    g_mutex_init(&job->lock);
    job->folders = g_ptr_array_new_with_free_func(remove_folder);
    return job;
}

void job_free(Job *job)
{
    g_ptr_array_unref(job->folders);
    g_mutex_clear(&job->lock);
    g_free(job);
}

const char *job_folder(Job *job, GError **error)
{
    char *folder = janitor_folder(job->judge->janitor, error);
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

struct Task {
    Job *job;
    TaskFunction function;
    void *data;
    GThread *thread; // NULL if it is put off
    bool succeeded;
    GError *error;
};

static void *run_task(void *data)
{
    Task *task = data;
    task->succeeded = task->function(task->job, task->data, &task->error);
    return NULL;
}

Task *task_defer(Job *job, TaskFunction function, void *data)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.job = job, .function = function, .data = data};
    return task;
}

Task *task_spawn(Job *job, TaskFunction function, void *data)
{
    Task *task = task_defer(job, function, data);
    task->thread = g_thread_try_new("step", run_task, task, NULL);
    return task;
}

Task *task_start(Job *job, TaskFunction function, void *data)
{
    return (job->judge->options.one_at_a_time ? task_defer : task_spawn)(job, function, data);
}

bool task_finish(Task *task, GError **error)
{
    if (!task)
        return true;
    if (task->thread)
        g_thread_join(task->thread);
    else
        run_task(task);
    bool succeeded = task->succeeded;
    if (task->error)
        g_propagate_error(error, task->error);
    g_free(task);
    return succeeded;
}

void task_drop(Task *task)
{
    if (task && task->thread)
        task_finish(task, NULL);
    else
        g_free(task);
}

typedef struct {
    size_t count;
    gint next;
    void (*function)(size_t index, void *data);
    void *data;
} Loop;

static bool run_loop(Job *job, void *data, GError **error)
{
    (void)job, (void)error;
    Loop *loop = data;
    for (size_t index; (index = (size_t)g_atomic_int_add(&loop->next, 1)) < loop->count;)
        loop->function(index, loop->data);
    return true;
}

void job_for_each(Job *job, size_t count, void (*function)(size_t index, void *data), void *data)
{
    enum { MAX_THREADS = 8 }; // each may hold a simulator's memory
    Loop loop = {count, 0, function, data};
    Task *helpers[MAX_THREADS] = {0};
    size_t threads = MIN(MIN(count, g_get_num_processors()), MAX_THREADS);
    for (size_t i = 1; i < threads; i++)
        helpers[i] = task_start(job, run_loop, &loop);
    run_loop(job, &loop, NULL);
    for (size_t i = 1; i < threads; i++)
        task_drop(helpers[i]);
}

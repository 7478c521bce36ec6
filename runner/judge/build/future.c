#include "judge/build/future.h"

struct Future {
    Job *job;
    FutureFunction function;
    void *data;
    GThread *thread; // NULL if it is deferred
    bool succeeded;
    GError *error;
};

static void *run_future(void *data)
{
    Future *future = data;
    future->succeeded = future->function(future->job, future->data, &future->error);
    return NULL;
}

Future *future_defer(Job *job, FutureFunction function, void *data)
{
    Future *future = g_new(Future, 1);
    *future = (Future){.job = job, .function = function, .data = data};
    return future;
}

Future *future_spawn(Job *job, FutureFunction function, void *data)
{
    Future *future = future_defer(job, function, data);
    future->thread = g_thread_try_new("step", run_future, future, NULL);
    return future;
}

Future *future_start(Job *job, FutureFunction function, void *data)
{
    return (job->judge->options.one_at_a_time ? future_defer : future_spawn)(job, function, data);
}

bool future_finish(Future *future, GError **error)
{
    if (!future)
        return true;
    if (future->thread)
        g_thread_join(future->thread);
    else
        run_future(future);
    bool succeeded = future->succeeded;
    if (future->error)
        g_propagate_error(error, future->error);
    g_free(future);
    return succeeded;
}

void future_drop(Future *future)
{
    if (future && future->thread)
        future_finish(future, NULL);
    else
        g_free(future);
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
    Future *helpers[MAX_THREADS] = {0};
    size_t threads = MIN(MIN(count, g_get_num_processors()), MAX_THREADS);
    for (size_t i = 1; i < threads; i++)
        helpers[i] = future_start(job, run_loop, &loop);
    run_loop(job, &loop, NULL);
    for (size_t i = 1; i < threads; i++)
        future_drop(helpers[i]);
}

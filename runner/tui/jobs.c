#include "tui/jobs.h"

struct JobPool {
    const JudgeOptions *options;
    void *data;
    GPtrArray *running; // of BackgroundJob; only the main thread touches it
    GMutex lock;        // guards `judge`
    Judge *judge;
};

struct BackgroundJob {
    JobPool *jobs;
    const JobType *type;
    void *state;
    GThread *thread;
    Attempt attempt;
    char *path;
};

typedef struct {
    BackgroundJob *job;
    JobNews news;
} Delivery;

static void reap(BackgroundJob *job)
{
    g_thread_join(job->thread);
    g_ptr_array_remove(job->jobs->running, job);
    g_object_unref(job->attempt.cancellable);
    g_free(job->path);
    g_free(job);
}

static gboolean deliver(void *data)
{
    g_autofree Delivery *delivery = data;
    BackgroundJob *job = delivery->job;
    JobNews *news = &delivery->news;
    if (!g_cancellable_is_cancelled(job->attempt.cancellable))
        job->type->listener(news, job->jobs->data);
    g_clear_pointer(&news->verdict, verdict_free);
    if (news->state)
        job->type->free_state(news->state);
    g_free(news->problem);
    if (news->finished)
        reap(job);
    return G_SOURCE_REMOVE;
}

static void post(BackgroundJob *job, JobNews news)
{
    Delivery delivery = {job, news};
    g_idle_add(deliver, g_memdup2(&delivery, sizeof delivery));
}

static void on_stage(Stage stage, void *job)
{
    post(job, (JobNews){.stage = stage});
}

static void on_early_verdict(const Verdict *verdict, void *job)
{
    post(job, (JobNews){.verdict = verdict_copy(verdict)});
}

// The search for the toolchain is made here so that the first screen does not wait for it, and is made again
// after a failure so that installing nvcc needs no restart.
static Judge *shared_judge(JobPool *jobs, GError **error)
{
    g_mutex_lock(&jobs->lock);
    if (!jobs->judge)
        jobs->judge = judge_new(jobs->options, error);
    Judge *judge = jobs->judge;
    g_mutex_unlock(&jobs->lock);
    return judge;
}

static void *run(void *data)
{
    BackgroundJob *job = data;
    g_autoptr(GError) error = NULL;
    JobNews news = {.finished = true, .state = job->state};
    Judge *judge = shared_judge(job->jobs, &error);
    if (judge)
        news.verdict = job->type->run(judge, &job->attempt, job->state, &error);
    news.problem = error ? g_strdup(error->message) : NULL;
    post(job, news);
    return NULL;
}

BackgroundJob *jobs_start(JobPool *jobs, const JobType *type, const Exercise *exercise, const char *path,
                          void *state)
{
    BackgroundJob *job = g_new(BackgroundJob, 1);
    *job = (BackgroundJob){.jobs = jobs, .type = type, .state = state, .path = g_strdup(path)};
    job->attempt = (Attempt){
        .exercise = exercise,
        .file = job->path,
        .seed = JUDGE_DEFAULT_SEED,
        .cancellable = g_cancellable_new(),
        .data = job,
    };
    g_ptr_array_add(jobs->running, job);
    job->thread = g_thread_new("judge", run, job);
    return job;
}

Verdict *jobs_judge_file(Judge *judge, const Attempt *attempt, void *state G_GNUC_UNUSED, GError **error)
{
    Attempt reporting = *attempt;
    reporting.on_stage = on_stage;
    reporting.on_early_verdict = on_early_verdict;
    return judge_attempt(judge, &reporting, error);
}

void jobs_cancel(BackgroundJob *job)
{
    g_cancellable_cancel(job->attempt.cancellable);
}

JobPool *jobs_new(const JudgeOptions *options, void *data)
{
    JobPool *jobs = g_new0(JobPool, 1);
    jobs->options = options;
    jobs->data = data;
    jobs->running = g_ptr_array_new();
    g_mutex_init(&jobs->lock);
    return jobs;
}

void jobs_free(JobPool *jobs)
{
    for (guint i = 0; i < jobs->running->len; i++)
        jobs_cancel(jobs->running->pdata[i]);
    while (jobs->running->len > 0)
        g_main_context_iteration(NULL, TRUE);
    g_clear_pointer(&jobs->judge, judge_free);
    g_ptr_array_unref(jobs->running);
    g_mutex_clear(&jobs->lock);
    g_free(jobs);
}

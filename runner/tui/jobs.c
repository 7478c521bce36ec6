#include "tui/jobs.h"

struct Jobs {
    const JudgeOptions *options;
    void *data;
    GPtrArray *running; // of Job; only the main thread touches it
    GMutex lock;        // guards `judge`
    Judge *judge;
};

typedef void Work(Job *job, Judge *judge, News *news, GError **error);

struct Job {
    Jobs *jobs;
    Work *work;
    Listener *listener;
    GThread *thread;
    Attempt attempt;
    char *path;
    Verdict *verdict; // for a replay
    guint finding;
};

typedef struct {
    Job *job;
    News news;
} Delivery;

static void job_free(Job *job)
{
    g_thread_join(job->thread);
    g_ptr_array_remove(job->jobs->running, job);
    g_object_unref(job->attempt.cancellable);
    g_clear_pointer(&job->verdict, verdict_free);
    g_free(job->path);
    g_free(job);
}

static gboolean deliver(void *data)
{
    g_autofree Delivery *delivery = data;
    Job *job = delivery->job;
    News *news = &delivery->news;
    if (!g_cancellable_is_cancelled(job->attempt.cancellable))
        job->listener(news, job->jobs->data);
    g_clear_pointer(&news->verdict, verdict_free);
    json_decref(news->runs[0]);
    json_decref(news->runs[1]);
    g_free(news->problem);
    if (news->finished)
        job_free(job);
    return G_SOURCE_REMOVE;
}

static void post(Job *job, News news)
{
    Delivery delivery = {job, news};
    g_idle_add(deliver, g_memdup2(&delivery, sizeof delivery));
}

static void on_stage(Stage stage, void *job)
{
    post(job, (News){.stage = stage});
}

static void on_early_verdict(const Verdict *verdict, void *job)
{
    post(job, (News){.verdict = verdict_copy(verdict)});
}

// The search for the toolchain is made here so that the first screen does not wait for it, and is made again
// after a failure so that installing nvcc needs no restart.
static Judge *shared_judge(Jobs *jobs, GError **error)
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
    Job *job = data;
    g_autoptr(GError) error = NULL;
    News news = {.finished = true};
    Judge *judge = shared_judge(job->jobs, &error);
    if (judge)
        job->work(job, judge, &news, &error);
    news.problem = error ? g_strdup(error->message) : NULL;
    post(job, news);
    return NULL;
}

static Job *job_new(Jobs *jobs, const Exercise *exercise, const char *path, Listener *listener)
{
    Job *job = g_new0(Job, 1);
    job->jobs = jobs;
    job->listener = listener;
    job->path = g_strdup(path);
    job->attempt = (Attempt){
        .exercise = exercise,
        .file = job->path,
        .seed = JUDGE_DEFAULT_SEED,
        .cancellable = g_cancellable_new(),
        .data = job,
    };
    return job;
}

static Job *start(Job *job, Work *work)
{
    job->work = work;
    g_ptr_array_add(job->jobs->running, job);
    job->thread = g_thread_new("judge", run, job);
    return job;
}

static void judge_file(Job *job, Judge *judge, News *news, GError **error)
{
    job->attempt.on_stage = on_stage;
    job->attempt.on_early_verdict = on_early_verdict;
    news->verdict = judge_attempt(judge, &job->attempt, error);
}

Job *jobs_judge(Jobs *jobs, const Exercise *exercise, const char *path, Listener *listener)
{
    return start(job_new(jobs, exercise, path, listener), judge_file);
}

static void replay_both_orders(Job *job, Judge *judge, News *news, GError **error)
{
    const Finding *race = verdict_finding(job->verdict, job->finding);
    news->runs[0] = judge_replay(judge, &job->attempt, race, 0, error);
    if (news->runs[0])
        news->runs[1] = judge_replay(judge, &job->attempt, race, 1, error);
}

Job *jobs_replay(Jobs *jobs, const Exercise *exercise, const char *path, const Verdict *verdict,
                 guint finding, Listener *listener)
{
    Job *job = job_new(jobs, exercise, path, listener);
    job->verdict = verdict_copy(verdict);
    job->finding = finding;
    return start(job, replay_both_orders);
}

static void build_driver(Job *job, Judge *judge, News *news G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    judge_prefetch(judge, job->attempt.exercise, job->attempt.cancellable);
}

Job *jobs_prefetch(Jobs *jobs, const Exercise *exercise, Listener *listener)
{
    return start(job_new(jobs, exercise, NULL, listener), build_driver);
}

void job_cancel(Job *job)
{
    g_cancellable_cancel(job->attempt.cancellable);
}

Jobs *jobs_new(const JudgeOptions *options, void *data)
{
    Jobs *jobs = g_new0(Jobs, 1);
    jobs->options = options;
    jobs->data = data;
    jobs->running = g_ptr_array_new();
    g_mutex_init(&jobs->lock);
    return jobs;
}

void jobs_free(Jobs *jobs)
{
    for (guint i = 0; i < jobs->running->len; i++)
        job_cancel(jobs->running->pdata[i]);
    while (jobs->running->len > 0)
        g_main_context_iteration(NULL, TRUE);
    g_clear_pointer(&jobs->judge, judge_free);
    g_ptr_array_unref(jobs->running);
    g_mutex_clear(&jobs->lock);
    g_free(jobs);
}

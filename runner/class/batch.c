#include "class/batch.h"

#include "book/error.h"
#include "class/choose.h"
#include "class/meter.h"

#include <signal.h>
#include <unistd.h>

enum { TICK_MICROSECONDS = 200000 };

typedef struct {
    const Exercise *exercise;
    const char *key;
    char *source_path;
    GError *error;
} Job;

typedef struct {
    Batch *batch;
    Gradebook *gradebook;
    GPtrArray *exercises, *identities; // one of each for each task
    GHashTable *keys;                  // of the files met so far
    GPtrArray *jobs;
    GAsyncQueue *ended;
    GCancellable *stop;
    Judge *judge;
} Plan;

static void job_free(Job *job)
{
    g_clear_error(&job->error);
    g_free(job->source_path);
    g_free(job);
}

static void plan_clear(Plan *plan)
{
    g_ptr_array_unref(plan->exercises);
    g_ptr_array_unref(plan->identities);
    g_hash_table_unref(plan->keys);
    g_ptr_array_unref(plan->jobs);
    g_async_queue_unref(plan->ended);
    g_object_unref(plan->stop);
    g_clear_pointer(&plan->judge, judge_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static char *key_of(const Plan *plan, size_t task, GBytes *source)
{
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, source);
    g_autofree char *all =
        g_strdup_printf("%s %s %u %s", plan->gradebook->tasks[task].id, (char *)plan->identities->pdata[task],
                        plan->gradebook->seed, hash);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

static bool queue_unless_known(Plan *plan, const Exercise *exercise, char *key, GBytes *source,
                               GError **error)
{
    if (!g_hash_table_add(plan->keys, key))
        return true;
    g_autoptr(Verdict) stored = ledger_get_verdict(plan->batch->ledger->path, key);
    if (stored && stored->outcome != OUTCOME_UNCHECKED) {
        plan->batch->reused++;
        return true;
    }
    g_autofree char *folder = g_build_filename(plan->batch->ledger->scratch, "sources", NULL);
    Job *job = g_new(Job, 1);
    *job = (Job){exercise, key, g_build_filename(folder, key, NULL), NULL};
    g_ptr_array_add(plan->jobs, job);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(source, &size);
    g_mkdir_with_parents(folder, 0700);
    unlink(job->source_path);
    return g_file_set_contents_full(job->source_path, size ? bytes : "", (gssize)size,
                                    G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool take_in(Plan *plan, const Submission *submission, int position, GError **error)
{
    Student *student = gradebook_add_student(plan->gradebook, submission->name);
    student->given_name = g_strdup(submission->given_name);
    student->system = g_strdup(submission->system);
    student->id = g_strdup(submission->id);
    student->late = submission->late;
    student->position = position;

    g_autoptr(Inventory) inventory = inventory_take(submission);
    g_autoptr(Chooser) chooser = chooser_new(plan->batch->book, inventory, plan->exercises->len == 1);
    for (guint i = 0; i < plan->exercises->len; i++) {
        Mark *mark = &student->marks[i];
        g_autoptr(GBytes) source = chooser_pick(chooser, plan->exercises->pdata[i], mark);
        if (!source)
            continue;
        mark->record = key_of(plan, i, source);
        if (!queue_unless_known(plan, plan->exercises->pdata[i], mark->record, source, error))
            return false;
    }
    return true;
}

static Judge *judge_for(const Batch *batch, GError **error)
{
    g_autofree char *cache = g_build_filename(batch->ledger->scratch, "cache", NULL);
    JudgeOptions options = batch->judging;
    options.cache_dir = cache;
    options.one_at_a_time = true;
    return judge_new(&options, error);
}

// The judge caches none of the verdicts that get a second try.
static Verdict *judge_surely(Judge *judge, const Attempt *attempt, GError **error)
{
    g_autoptr(Verdict) first = judge_attempt(judge, attempt, error);
    if (!first || !(verdict_may_be_transient(first) || (first->problem && first->schedules == 0)))
        return g_steal_pointer(&first);
    return judge_attempt(judge, attempt, error);
}

static void run_job(gpointer task, gpointer data)
{
    Job *job = task;
    const Plan *plan = data;
    Attempt attempt = {
        .exercise = job->exercise,
        .file = job->source_path,
        .name = job->exercise->file,
        .seed = plan->gradebook->seed,
        .cancellable = plan->stop,
    };
    if (!g_cancellable_set_error_if_cancelled(plan->stop, &job->error)) {
        g_autoptr(Verdict) verdict = judge_surely(plan->judge, &attempt, &job->error);
        if (verdict)
            ledger_put_verdict(plan->batch->ledger, job->key, verdict, &job->error);
    }
    unlink(job->source_path);
    g_async_queue_push(plan->ended, job);
}

static volatile sig_atomic_t caught;

static void catch_signal(int number)
{
    caught = number;
}

static void handle_signals(void (*handler)(int))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (signal(numbers[i], handler) == SIG_IGN)
            (void)signal(numbers[i], SIG_IGN); // as under nohup
}

// Returns the first error that is not the result of stopping.
static GError *await_jobs(Plan *plan)
{
    Batch *batch = plan->batch;
    GError *first = NULL;
    Meter meter = meter_start(plan->jobs->len);
    for (guint ended = 0; ended < plan->jobs->len;) {
        Job *job = g_async_queue_timeout_pop(plan->ended, TICK_MICROSECONDS);
        ended += job != NULL;
        batch->judged += job && !job->error;
        if (job && job->error && !g_cancellable_is_cancelled(plan->stop))
            first = g_steal_pointer(&job->error);
        if (first || caught || (batch->deadline && g_get_monotonic_time() > batch->deadline))
            g_cancellable_cancel(plan->stop);
        meter_show(&meter, batch->judged);
    }
    meter_end(&meter);
    return first;
}

static bool run_jobs(Plan *plan, GError **error)
{
    GThreadPool *pool = g_thread_pool_new(run_job, plan, plan->batch->jobs, false, error);
    if (!pool)
        return false;
    handle_signals(catch_signal);
    for (guint i = 0; i < plan->jobs->len; i++)
        g_thread_pool_push(pool, plan->jobs->pdata[i], NULL);
    GError *problem = await_jobs(plan);
    g_thread_pool_free(pool, false, true);
    handle_signals(SIG_DFL);
    plan->batch->signal = caught;
    if (problem)
        g_propagate_error(error, problem);
    else if (caught)
        book_fail(error, "stopped after %u of %u files", plan->batch->judged, plan->jobs->len);
    return !problem && !caught;
}

// Marks come from the ledger even for what was just judged, so a resumed run cannot differ from a whole one.
static void read_marks(const Ledger *ledger, const Gradebook *gradebook, const Student *student)
{
    for (size_t i = 0; i < gradebook->task_count; i++) {
        Mark *mark = &student->marks[i];
        g_autoptr(Verdict) verdict = ledger_get_verdict(ledger->path, mark->record);
        if (verdict) {
            mark_from_verdict(mark, &gradebook->tasks[i], verdict);
        } else if (mark->record) {
            g_clear_pointer(&mark->record, g_free);
            mark->reason = g_strdup("The time allowed for grading ran out before this file was judged.");
            mark->review = true;
        }
    }
}

bool batch_grade(Batch *batch, const Roster *roster, Gradebook *gradebook, GError **error)
{
    g_auto(Plan) plan = {
        .batch = batch,
        .gradebook = gradebook,
        .exercises = g_ptr_array_new(),
        .identities = g_ptr_array_new_with_free_func(g_free),
        .keys = g_hash_table_new(g_str_hash, g_str_equal),
        .jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free),
        .ended = g_async_queue_new(),
        .stop = g_cancellable_new(),
        .judge = judge_for(batch, error),
    };
    if (!plan.judge)
        return false;
    for (size_t i = 0; i < gradebook->task_count; i++) {
        const Exercise *exercise = book_find(batch->book, gradebook->tasks[i].id, NULL);
        g_ptr_array_add(plan.exercises, (gpointer)exercise);
        g_ptr_array_add(plan.identities, judge_identity(plan.judge, exercise));
    }
    gradebook->roster = roster_digest(roster);
    g_ptr_array_extend(gradebook->ignored, roster->ignored, (GCopyFunc)(void (*)(void))g_strdup, NULL);

    Shard shard = gradebook->shard;
    for (int i = shard.index - 1; i < (int)roster->submissions->len; i += shard.count)
        if (!take_in(&plan, roster->submissions->pdata[i], i, error))
            return false;
    if (!run_jobs(&plan, error))
        return false;
    for (guint i = 0; i < gradebook->students->len; i++)
        read_marks(batch->ledger, gradebook, gradebook_student(gradebook, i));
    return true;
}

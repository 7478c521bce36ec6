#include "class/batch.h"

#include "book/error.h"
#include "book/files.h"
#include "class/copies.h"
#include "class/grader.h"
#include "class/intake/choose.h"
#include "class/marking.h"
#include "class/progress_bar.h"
#include "judge/sandbox/cleanup.h"

#include <signal.h>
#include <unistd.h>

enum { TICK_MICROSECONDS = 200000 };

// One distinct file to judge or, without a key, the test of an exercise's set-up.
typedef struct {
    const AssignedExercise *assigned;
    const char *key;
    char *folder; // that holds the answer's files
    GError *error;
} QueuedFile;

typedef struct {
    GradingBatch *batch;
    Gradebook *gradebook;
    Grader grader;
    GPtrArray *exercises, *identities; // for each graded exercise: an AssignedExercise, and a hash
    GHashTable *keys;                  // of the files met so far
    GPtrArray *setup_tests, *answers;  // of QueuedFile
    GAsyncQueue *ended;
} GradingQueue;

static void queued_file_free(QueuedFile *file)
{
    g_clear_error(&file->error);
    g_free(file->folder);
    g_free(file);
}

static void queue_clear(GradingQueue *queue)
{
    g_ptr_array_unref(queue->exercises);
    g_ptr_array_unref(queue->identities);
    g_hash_table_unref(queue->keys);
    g_ptr_array_unref(queue->setup_tests);
    g_ptr_array_unref(queue->answers);
    g_async_queue_unref(queue->ended);
    g_object_unref(queue->grader.cancellable);
    g_clear_pointer(&queue->grader.judge, judge_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GradingQueue, queue_clear)

// Shards share nothing but the submissions, so the seed is a digest of those. No student can compute it
// without all the others' files. A single student could, and gets a random one.
static guint32 new_hidden_seed(const Roster *roster, Shard shard)
{
    if (roster->submissions->len == 1 && shard.count == 1)
        return g_random_int();
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < roster->submissions->len; i++) {
        g_autoptr(Inventory) inventory = inventory_take(roster->submissions->pdata[i]);
        inventory_add_to_checksum(inventory, sum);
    }
    g_autofree char *digits = g_strndup(g_checksum_get_string(sum), 2 * sizeof(guint32));
    return (guint32)g_ascii_strtoull(digits, NULL, 16);
}

static bool choose_hidden_seed(const MarksFolder *output, const Roster *roster, Gradebook *gradebook,
                               GError **error)
{
    gint64 *seed = &gradebook->seeds.hidden;
    if (*seed == NO_SEED && !marks_folder_get_hidden_seed(output, seed, error))
        return false;
    if (*seed == NO_SEED)
        *seed = new_hidden_seed(roster, gradebook->shard);
    return marks_folder_put_hidden_seed(output, *seed, error);
}

static char *key_of(const GradingQueue *queue, size_t exercise, const GPtrArray *sources)
{
    const Gradebook *gradebook = queue->gradebook;
    g_autoptr(GString) all = g_string_new(NULL);
    g_string_printf(all, "%s %s %u %u", gradebook->exercises[exercise].id,
                    (char *)queue->identities->pdata[exercise], gradebook->seeds.open,
                    (guint32)gradebook->seeds.hidden);
    for (guint i = 0; i < sources->len; i++) {
        g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, sources->pdata[i]);
        g_string_append_printf(all, " %s", hash);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
}

static void queue_setup_test(GradingQueue *queue, const AssignedExercise *assigned)
{
    for (guint i = 0; i < queue->setup_tests->len; i++)
        if (((QueuedFile *)queue->setup_tests->pdata[i])->assigned == assigned)
            return;
    g_ptr_array_add(queue->setup_tests, g_memdup2(&(QueuedFile){.assigned = assigned}, sizeof(QueuedFile)));
}

static bool queue_unless_known(GradingQueue *queue, const AssignedExercise *assigned, char *key,
                               const GPtrArray *sources, GError **error)
{
    if (!g_hash_table_add(queue->keys, key))
        return true;
    g_auto(Assessment) stored = marks_folder_get_assessment(queue->batch->output->path, key);
    if (assessment_is_complete(&stored, assigned)) {
        queue->batch->reused++;
        return true;
    }
    queue_setup_test(queue, assigned);

    QueuedFile *file = g_new(QueuedFile, 1);
    *file = (QueuedFile){assigned, key, g_build_filename(queue->batch->output->scratch, "sources", key, NULL),
                         NULL};
    g_ptr_array_add(queue->answers, file);
    remove_tree(file->folder);
    g_mkdir_with_parents(file->folder, 0700);
    for (guint i = 0; i < sources->len; i++) {
        gsize size = 0;
        const char *bytes = g_bytes_get_data(sources->pdata[i], &size);
        if (!files_write_below(file->folder, assigned->exercise->files[i], bytes, size, 0600, error))
            return false;
    }
    return true;
}

static bool queue_answer(GradingQueue *queue, const Chooser *chooser, Student *student, size_t index,
                         GError **error)
{
    const AssignedExercise *assigned = queue->exercises->pdata[index];
    const Exercise *exercise = assigned->exercise;
    g_autofree const char **named = g_new0(const char *, g_strv_length(exercise->files));
    for (size_t i = 0; exercise->files[i]; i++)
        named[i] = overrides_file(queue->batch->overrides, student->name, index, exercise->files[i]);

    Mark *mark = &student->marks[index];
    g_autoptr(GPtrArray) sources = chooser_pick(chooser, exercise, named, mark);
    if (!sources)
        return true;
    copies_fingerprint(mark, exercise, sources);
    mark->record = key_of(queue, index, sources);
    return queue_unless_known(queue, assigned, mark->record, sources, error);
}

static bool queue_submission(GradingQueue *queue, const Submission *submission, int position, GError **error)
{
    Student *student = gradebook_add_student(queue->gradebook, submission->name);
    student->given_name = g_strdup(submission->given_name);
    student->system = g_strdup(submission->system);
    student->id = g_strdup(submission->id);
    student->late = submission->late;
    student->position = position;

    g_autoptr(Inventory) inventory = inventory_take(submission);
    g_autoptr(Chooser) chooser = chooser_new(queue->batch->book, inventory, queue->exercises->len == 1);
    for (guint i = 0; i < queue->exercises->len; i++)
        if (!queue_answer(queue, chooser, student, i, error))
            return false;
    return true;
}

static Judge *judge_for(const GradingBatch *batch, GError **error)
{
    g_autofree char *cache = g_build_filename(batch->output->scratch, "cache", NULL);
    JudgeOptions options = batch->judging;
    options.cache_dir = cache;
    options.one_at_a_time = true;
    return judge_new(&options, error);
}

static void judge_answer(const GradingQueue *queue, QueuedFile *file)
{
    g_autofree char *path = g_build_filename(file->folder, file->assigned->exercise->file, NULL);
    g_auto(Assessment) assessment = {0};
    if (grader_assess(&queue->grader, file->assigned, path, &assessment, &file->error))
        marks_folder_put_assessment(queue->batch->output, file->key, &assessment, &file->error);
    remove_tree(file->folder);
}

static void judge_queued(gpointer item, gpointer data)
{
    QueuedFile *file = item;
    const GradingQueue *queue = data;
    bool stopped = g_cancellable_set_error_if_cancelled(queue->grader.cancellable, &file->error);
    if (!stopped && file->key)
        judge_answer(queue, file);
    else if (!stopped)
        grader_test_setup(&queue->grader, file->assigned->exercise, &file->error);
    g_async_queue_push(queue->ended, file);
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
static GError *judge_all(GradingQueue *queue, GThreadPool *pool, const GPtrArray *files)
{
    GradingBatch *batch = queue->batch;
    GError *first = NULL;
    for (guint i = 0; i < files->len; i++)
        g_thread_pool_push(pool, files->pdata[i], NULL);
    ProgressBar bar = progress_bar_start(queue->answers->len);
    for (guint ended = 0; ended < files->len;) {
        QueuedFile *file = g_async_queue_timeout_pop(queue->ended, TICK_MICROSECONDS);
        ended += file != NULL;
        batch->judged += file && file->key && !file->error;
        if (file && file->error && !g_cancellable_is_cancelled(queue->grader.cancellable))
            first = g_steal_pointer(&file->error);
        if (first || caught || (batch->deadline && g_get_monotonic_time() > batch->deadline))
            g_cancellable_cancel(queue->grader.cancellable);
        progress_bar_show(&bar, batch->judged);
    }
    progress_bar_end(&bar);
    return first;
}

static bool run_queue(GradingQueue *queue, GError **error)
{
    GThreadPool *pool = g_thread_pool_new(judge_queued, queue, queue->batch->jobs, false, error);
    if (!pool)
        return false;
    handle_signals(catch_signal);
    GError *problem = judge_all(queue, pool, queue->setup_tests);
    if (!problem)
        problem = judge_all(queue, pool, queue->answers);
    g_thread_pool_free(pool, false, true);
    handle_signals(SIG_DFL);
    queue->batch->signal = caught;
    if (problem)
        g_propagate_error(error, problem);
    else if (caught)
        book_fail(error, "stopped after %u of %u files", queue->batch->judged, queue->answers->len);
    return !problem && !caught;
}

// Marks come from the stored verdicts even for what was just judged, so a resumed run equals a whole one.
static void read_marks(const GradingQueue *queue, const Student *student)
{
    for (size_t i = 0; i < queue->gradebook->exercise_count; i++) {
        Mark *mark = &student->marks[i];
        const AssignedExercise *assigned = queue->exercises->pdata[i];
        g_auto(Assessment) stored = marks_folder_get_assessment(queue->batch->output->path, mark->record);
        if (stored.verdict && (stored.cases || !assessment_needs_cases(assigned, stored.verdict))) {
            mark_from_assessment(mark, queue->gradebook, assigned, &stored);
        } else if (mark->record) {
            g_clear_pointer(&mark->record, g_free);
            mark->reason = g_strdup("The time allowed for grading ran out before this file was judged.");
            mark->review = true;
        }
    }
}

bool batch_grade(GradingBatch *batch, const Roster *roster, Gradebook *gradebook, GError **error)
{
    if (!choose_hidden_seed(batch->output, roster, gradebook, error))
        return false;
    g_auto(GradingQueue) queue = {
        .batch = batch,
        .gradebook = gradebook,
        .grader = {judge_for(batch, error), gradebook->seeds, g_cancellable_new()},
        .exercises = g_ptr_array_new(),
        .identities = g_ptr_array_new_with_free_func(g_free),
        .keys = g_hash_table_new(g_str_hash, g_str_equal),
        .setup_tests = g_ptr_array_new_with_free_func((GDestroyNotify)queued_file_free),
        .answers = g_ptr_array_new_with_free_func((GDestroyNotify)queued_file_free),
        .ended = g_async_queue_new(),
    };
    if (!queue.grader.judge)
        return false;
    for (size_t i = 0; i < gradebook->exercise_count; i++) {
        const Exercise *exercise = book_find(batch->book, gradebook->exercises[i].id, NULL);
        g_ptr_array_add(queue.exercises, (gpointer)assignment_find(batch->assignment, exercise));
        g_ptr_array_add(queue.identities, judge_identity(queue.grader.judge, exercise));
    }
    gradebook->roster = roster_digest(roster);
    g_ptr_array_extend(gradebook->ignored, roster->ignored, (GCopyFunc)(void (*)(void))g_strdup, NULL);

    Shard shard = gradebook->shard;
    for (int i = shard.index - 1; i < (int)roster->submissions->len; i += shard.count)
        if (!queue_submission(&queue, roster->submissions->pdata[i], i, error))
            return false;
    if (!run_queue(&queue, error))
        return false;
    for (guint i = 0; i < gradebook->students->len; i++)
        read_marks(&queue, gradebook_student(gradebook, i));
    overrides_apply(batch->overrides, gradebook);
    return true;
}

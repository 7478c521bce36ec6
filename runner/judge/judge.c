#include "judge/judge.h"

#include "book/paths.h"
#include "judge/build/toolchain.h"
#include "judge/gpu/devices.h"
#include "judge/gpu/gpu.h"
#include "judge/simulate/merge.h"
#include "judge/simulate/simulate.h"
#include "judge/simulate/trial.h"

enum { CACHE_BYTES = 512 << 20, MAX_CITED_FILES = 32 };

Judge *judge_new(const JudgeOptions *options, GError **error)
{
    json_object_seed(0); // its first use must not be on two threads at once
    g_autoptr(Judge) judge = g_new0(Judge, 1);
    const char *home = options->cache_dir ? options->cache_dir : paths_cache();
    g_autofree char *built = g_build_filename(home, "built", NULL);
    g_autofree char *temporary = g_build_filename(home, "tmp", NULL);
    judge->options = *options;
    judge->cache = cache_new(built, CACHE_BYTES);
    judge->janitor = janitor_new(options->cache_dir ? temporary : g_get_tmp_dir());
    judge->input = input_new();
    g_mutex_init(&judge->survey_lock);
    g_autoptr(Job) job = job_new(judge, NULL);
    judge->toolchain = toolchain_find(job, error);
    return judge->toolchain ? g_steal_pointer(&judge) : NULL;
}

void judge_free(Judge *judge)
{
    if (!judge)
        return;
    janitor_free(judge->janitor);
    cache_free(judge->cache);
    input_free(judge->input);
    devices_survey_free(judge->survey);
    toolchain_free(judge->toolchain);
    g_mutex_clear(&judge->survey_lock);
    g_free(judge);
}

const char *judge_toolchain(const Judge *judge)
{
    return judge->toolchain->description;
}

const char *stage_name(Stage stage)
{
    static const char *const names[] = {
        [STAGE_COMPILING] = "Compiling",
        [STAGE_SIMULATING] = "Simulating",
        [STAGE_WAITING_FOR_GPU] = "Waiting for the GPU",
        [STAGE_RUNNING_ON_GPU] = "Running on the GPU",
        [STAGE_SANITIZING] = "Running compute-sanitizer",
    };
    return names[stage];
}

// All but the answer, the seed and the GPU that decides a verdict. Headers are the cache's to watch.
static Words *exercise_key(const Judge *judge, const Exercise *exercise)
{
    Words *key = words_new();
    g_autofree char *simulator = link_simulator_path();
    g_autofree char *simulator_stamp = file_stamp(simulator);
    g_autofree char *own_stamp = file_stamp(paths_executable());
    words_add(key, "verdict", warpbook_version, own_stamp, simulator_stamp, judge->toolchain->fingerprint,
              exercise->id, NULL);
    words_add_hash(key, exercise->yaml_path);
    words_add_hash(key, exercise->driver_path);
    const Limits *limits = &judge->options.limits;
    gint64 values[] = {limits->instructions,
                       limits->host_steps,
                       limits->memory_mb,
                       limits->threads,
                       limits->seconds,
                       limits->output_kb,
                       judge->options.sandbox != NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        words_printf(key, "%" G_GINT64_FORMAT, values[i]);
    return key;
}

char *judge_identity(const Judge *judge, const Exercise *exercise)
{
    g_autoptr(Words) key = exercise_key(judge, exercise);
    words_printf(key, "%d", judge->options.gpu);
    return hash_words(key);
}

static void subject_clear(Subject *subject)
{
    g_ptr_array_unref(subject->files);
    flags_clear(&subject->flags);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

static bool add_file(Subject *subject, const char *path, const char *name, GError **error)
{
    SourceFile *file = source_file_read(path, name, subject->exercise != NULL, error);
    if (file)
        g_ptr_array_add(subject->files, file);
    return file != NULL;
}

static bool subject_read(Subject *subject, const Judge *judge, const Attempt *attempt, GError **error)
{
    *subject = (Subject){.attempt = attempt,
                         .exercise = attempt->exercise,
                         .files = g_ptr_array_new_with_free_func((GDestroyNotify)source_file_free)};
    flags_sort(&subject->flags,
               attempt->exercise ? (const char *const *)attempt->exercise->nvcc_flags : attempt->nvcc_flags);
    if (attempt->exercise) {
        g_autofree char *base = g_path_get_basename(attempt->file);
        return add_file(subject, attempt->file, attempt->name ? attempt->name : base, error);
    }
    subject->input = attempt->use_stdin ? judge->input : NULL;
    for (const char *const *path = attempt->files; *path; path++)
        if (!add_file(subject, *path, *path, error))
            return false;
    return true;
}

static Verdict *blank_verdict(const Judge *judge, const Subject *subject)
{
    Verdict *verdict = verdict_new();
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < subject->files->len; i++) {
        const SourceFile *file = subject->files->pdata[i];
        g_checksum_update(sum, (const guchar *)file->raw->str, (gssize)file->raw->len);
        g_ptr_array_add(verdict->sources, source_file_text(file));
    }
    verdict->source_hash = g_strdup(g_checksum_get_string(sum));
    verdict->exercise = subject->exercise ? g_strdup(subject->exercise->id) : NULL;
    verdict->cases = subject->exercise ? (int)subject->exercise->case_count : 0;
    verdict->seed = subject->attempt->seed;
    verdict->toolchain = g_strdup(judge->toolchain->description);
    return verdict;
}

// The user's headers that findings point into.
static void add_cited_sources(Verdict *verdict)
{
    for (size_t i = 0; i < verdict->findings->len && verdict->sources->len < MAX_CITED_FILES; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        for (const Site *site = finding->sites; site < finding->sites + finding->site_count; site++) {
            g_autoptr(SourceFile) file = verdict_source(verdict, site->file)
                                             ? NULL
                                             : source_file_read(site->file, site->file, false, NULL);
            if (file)
                g_ptr_array_add(verdict->sources, source_file_text(file));
        }
    }
}

static void note_problem(Verdict *verdict, const GError *failure)
{
    if (failure && !verdict->problem) {
        verdict->problem = g_utf8_make_valid(failure->message, -1);
        verdict->broken_setup = g_error_matches(failure, JUDGE_ERROR, JUDGE_SETUP);
    }
    verdict_decide(verdict);
}

void attempt_announce(const Attempt *attempt, Stage stage)
{
    if (attempt->on_stage)
        attempt->on_stage(stage, attempt->data);
}

static void judge_on_simulator(Job *job, const Subject *subject, Verdict *verdict, json_t *inputs)
{
    g_autoptr(GError) failure = NULL;
    g_auto(Program) program = {.subject = subject, .runs = trial_seeds(subject->exercise)};
    attempt_announce(subject->attempt, STAGE_COMPILING);
    if (program_build(job, &program, &failure) && program.executable) {
        attempt_announce(subject->attempt, STAGE_SIMULATING);
        simulate(job, &program, verdict, &failure);
    } else if (!failure) {
        merge_into_verdict(verdict, program.findings);
    }
    json_object_update(inputs, program.inputs);
    if (!subject->exercise)
        add_cited_sources(verdict);
    note_problem(verdict, failure);
}

// NULL for a user's own program, whose run depends on its data files and input.
static char *verdict_key(const Judge *judge, const Subject *subject, const Verdict *blank, const char *judges)
{
    if (!subject->exercise)
        return NULL;
    g_autoptr(Words) key = exercise_key(judge, subject->exercise);
    const SourceFile *file = subject->files->pdata[0];
    words_add(key, judges, file->name, blank->source_hash, NULL);
    words_printf(key, "%u", blank->seed);
    return hash_words(key);
}

static Verdict *recall(const Judge *judge, const char *key, json_t *inputs)
{
    g_auto(CacheEntry) entry = {0};
    Verdict *verdict = key && cache_get(judge->cache, key, &entry) ? verdict_from_json(entry.notes) : NULL;
    if (verdict) {
        verdict->cached = true;
        json_object_update(inputs, entry.inputs);
    }
    return verdict;
}

// A missing header may turn up.
static void remember(const Judge *judge, const char *key, const Verdict *verdict, json_t *inputs)
{
    const char *first = verdict->findings->len ? verdict_finding(verdict, 0)->message : "";
    if (!key || verdict->problem || verdict_may_be_bad_luck(verdict) || strstr(first, "No such file"))
        return;
    json_auto_t *json = verdict_to_json(verdict);
    cache_put_json(judge->cache, key, json, inputs);
}

static const char *why_no_gpu(const Judge *judge, const Subject *subject)
{
    if (judge->options.gpu == GPU_MODE_OFF || subject->attempt->without_gpu)
        return "The GPU was switched off.";
    return subject->exercise && subject->exercise->simulator_only
               ? "This exercise runs on the simulator only."
               : NULL;
}

static Verdict *simulator_verdict(Job *job, const Subject *subject, const Verdict *blank, json_t *inputs)
{
    g_autofree char *key = verdict_key(job->judge, subject, blank, "simulator");
    Verdict *verdict = recall(job->judge, key, inputs);
    if (verdict)
        return verdict;
    verdict = verdict_copy(blank);
    judge_on_simulator(job, subject, verdict, inputs);
    remember(job->judge, key, verdict, inputs);
    return verdict;
}

static Verdict *both_verdicts(Job *job, const Subject *subject, const Verdict *blank, json_t *inputs)
{
    g_autofree char *machine = devices_identity();
    g_autofree char *judges = g_strconcat(machine, subject->attempt->without_sanitizer ? " plain" : "", NULL);
    g_autofree char *key = verdict_key(job->judge, subject, blank, judges);
    Verdict *verdict = recall(job->judge, key, inputs);
    if (verdict)
        return verdict;
    g_autoptr(GpuWork) gpu = gpu_prepare(job, subject);
    verdict = simulator_verdict(job, subject, blank, inputs);
    g_autoptr(GError) failure = NULL;
    gpu_judge(gpu, verdict, &failure);
    note_problem(verdict, failure);
    if (verdict->gpu.status == GPU_RAN && !g_cancellable_is_cancelled(job->cancellable))
        remember(job->judge, key, verdict, inputs);
    return verdict;
}

static Verdict *judge_subject(Job *job, const Subject *subject)
{
    g_autoptr(Verdict) blank = blank_verdict(job->judge, subject);
    json_auto_t *inputs = json_object();
    const char *no_gpu = why_no_gpu(job->judge, subject);
    if (!no_gpu)
        return both_verdicts(job, subject, blank, inputs);
    Verdict *verdict = simulator_verdict(job, subject, blank, inputs);
    verdict->gpu.reason = g_strdup(no_gpu);
    return verdict;
}

Verdict *judge_attempt(Judge *judge, const Attempt *attempt, GError **error)
{
    gint64 start = g_get_monotonic_time();
    g_auto(Subject) subject = {0};
    if (!subject_read(&subject, judge, attempt, error))
        return NULL;
    g_autoptr(Job) job = job_new(judge, attempt->cancellable);
    g_autoptr(Verdict) verdict = judge_subject(job, &subject);
    if (g_cancellable_set_error_if_cancelled(attempt->cancellable, error))
        return NULL;
    verdict->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return g_steal_pointer(&verdict);
}

json_t *judge_replay(Judge *judge, const Attempt *attempt, const Finding *race, int first, GError **error)
{
    g_auto(Subject) subject = {0};
    if (!subject_read(&subject, judge, attempt, error))
        return NULL;
    g_autoptr(Job) job = job_new(judge, attempt->cancellable);
    g_auto(Program) program = {.subject = &subject, .runs = trial_seeds(subject.exercise)};
    if (!program_build(job, &program, error))
        return NULL;
    const json_t *origin = json_object_get(race->json, "run");
    json_auto_t *setting = json_pack("{ss si}", "key", race->replay_key, "first", first);
    g_auto(Trial) trial = {
        .case_index = (size_t)json_integer_value(json_object_get(origin, "case")),
        .schedule = (int)json_integer_value(json_object_get(origin, "schedule")),
        .replay = setting,
        .whole = attempt->exercise && json_is_true(json_object_get(origin, "whole")),
    };
    bool possible = setting && program.executable &&
                    (!attempt->exercise || trial.case_index < attempt->exercise->case_count);
    if (possible && !trial_run(job, &program, &trial, error))
        return NULL;
    json_t *replay = json_object_get(trial.report, "replay");
    if (!json_is_object(replay)) {
        judge_fail(error, JUDGE_TROUBLE, "this finding cannot be replayed");
        return NULL;
    }
    json_object_set_new(replay, "results_right", json_boolean(trial.right));
    return json_incref(replay);
}

void judge_prefetch(Judge *judge, const Exercise *exercise, GCancellable *cancellable)
{
    g_autoptr(Job) job = job_new(judge, cancellable);
    program_prefetch(job, exercise, trial_seeds(exercise), NULL);
}

#include "judge/judge.h"

#include "book/paths.h"
#include "judge/build/toolchain.h"
#include "judge/gpu/devices.h"
#include "judge/gpu/gpu.h"
#include "judge/lab_cases.h"
#include "judge/simulate/efficiency.h"
#include "judge/simulate/simulate.h"
#include "judge/simulate/variants.h"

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
    judge->cleanup = cleanup_new(options->cache_dir ? temporary : g_get_tmp_dir());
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
    cleanup_free(judge->cleanup);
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

// All but the answer, the seed and the GPU that decides a verdict. Headers are the cache's to watch.
static Words *subject_key(const Judge *judge, const Subject *subject)
{
    Words *key = words_new();
    g_autofree char *simulator = link_simulator_path();
    g_autofree char *simulator_stamp = file_stamp(simulator);
    g_autofree char *own_stamp = file_stamp(paths_executable());
    words_add(key, "verdict", warpbook_version, own_stamp, simulator_stamp, judge->toolchain->fingerprint,
              NULL);
    words_extend(key, words_list(subject->identity));
    const Limits *limits = &judge->options.limits;
    gint64 values[] = {
        limits->instructions, limits->host_steps, limits->memory_mb,   limits->threads,
        limits->seconds,      limits->output_kb,  limits->exploration, judge->options.sandbox != NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        words_printf(key, "%" G_GINT64_FORMAT, values[i]);
    return key;
}

char *judge_identity(const Judge *judge, const Exercise *exercise)
{
    Attempt attempt = {.exercise = exercise};
    g_auto(Subject) subject = exercise_subject(&attempt);
    g_autoptr(Words) key = subject_key(judge, &subject);
    words_printf(key, "%d", judge->options.gpu);
    return hash_words(key);
}

static Verdict *blank_verdict(const Judge *judge, const Subject *subject)
{
    Verdict *verdict = verdict_new();
    for (size_t i = 0; i < subject->files->len; i++)
        g_ptr_array_add(verdict->sources, source_file_text(subject->files->pdata[i]));
    for (guint i = 0; subject->headers && subject->headers->pdata[i]; i++)
        if (!verdict_source(verdict, ((SourceFile *)subject->headers->pdata[i])->name))
            g_ptr_array_add(verdict->sources, source_file_text(subject->headers->pdata[i]));
    verdict->source_hash =
        subject->source_hash ? g_strdup(subject->source_hash) : source_files_hash(subject->files);
    verdict->exercise = g_strdup(subject->id);
    verdict->cases = subject->id ? (int)subject->case_count : 0;
    verdict->results_compared = subject->has_reference;
    verdict->architecture = subject_architecture(subject);
    verdict->architecture_specific = flags_architecture(&subject->flags, verdict->architecture).specific;
    verdict->seed = subject->attempt->seed;
    verdict->toolchain = g_strdup(judge->toolchain->description);
    return verdict;
}

// The user's headers that findings point into.
static void add_cited_sources(const BuiltProgram *program, Verdict *verdict)
{
    for (size_t i = 0; i < verdict->findings.count && verdict->sources->len < MAX_CITED_FILES; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        for (const FindingSite *site = finding->sites; site < finding->sites + finding->site_count; site++) {
            g_autoptr(SourceFile) file =
                verdict_source(verdict, site->file) ? NULL : program_read_cited(program, site->file);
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

// A program that is only too large has shown no fault. It stays a hazard, since it may yet hang.
static void excuse_size(Verdict *verdict, GError **failure)
{
    for (size_t i = 0; i < verdict->findings.count; i++) {
        Finding *finding = verdict->findings.items[i];
        if (finding->cause_id != CAUSE_TOO_LARGE && finding->cause_id != CAUSE_INTERRUPTED)
            continue;
        finding->severity = SEVERITY_NOTE;
        finding->consequence_of = NO_ROOT;
        finding->hazard = true;
        if (!*failure)
            judge_fail(failure, JUDGE_TROUBLE, "The program %s, so only a part of it was checked.",
                       finding->cause_id == CAUSE_TOO_LARGE ? "reached a limit" : "was interrupted");
    }
    finding_list_arrange(&verdict->findings);
}

static void judge_on_simulator(Job *job, const Subject *subject, Verdict *verdict, json_t *inputs)
{
    g_autoptr(GError) failure = NULL;
    g_auto(BuiltProgram) program = {.subject = subject};
    attempt_announce(subject->attempt, STAGE_COMPILING);
    if (program_build(job, &program, &failure) && program.executable) {
        attempt_announce(subject->attempt, STAGE_SIMULATING);
        if (simulate(job, &program, verdict, &failure) && variants_judge(job, &program, verdict, &failure))
            efficiency_judge(job, &program, verdict, &failure);
        excuse_size(verdict, &failure);
    }
    if (program.executable || !failure)
        verdict_add_findings(verdict, &program.findings);
    if (program.copy)
        program_rename_findings(&program, &verdict->findings);
    json_object_update(inputs, program.inputs);
    if (!subject->self_contained)
        add_cited_sources(&program, verdict);
    note_problem(verdict, failure);
}

// NULL for a user's own program, whose run depends on its data files and input.
static char *verdict_key(const Judge *judge, const Subject *subject, const Verdict *blank, const char *judges)
{
    if (!subject->identity)
        return NULL;
    g_autoptr(Words) key = subject_key(judge, subject);
    const SourceFile *file = subject->files->pdata[0];
    words_add(key, judges, file->name, blank->source_hash, NULL);
    words_printf(key, "%u %d", blank->seed, subject->attempt->measures_efficiency);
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
    bool lacks_header =
        verdict->findings.count && verdict_finding(verdict, 0)->cause_id == CAUSE_MISSING_HEADER;
    if (!key || verdict->problem || verdict_may_be_transient(verdict) || lacks_header)
        return;
    json_auto_t *json = verdict_to_json(verdict);
    cache_put_json(judge->cache, key, json, inputs);
}

static const char *why_no_gpu(const Judge *judge, const Subject *subject)
{
    if (judge->options.gpu == GPU_MODE_OFF || subject->attempt->without_gpu)
        return "The GPU was switched off.";
    return subject->simulator_only ? "This exercise runs on the simulator only." : NULL;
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
    if (attempt->exercise && attempt->exercise->form == FORM_PROJECT)
        return lab_judge_project(judge, attempt, error);
    gint64 start = g_get_monotonic_time();
    g_auto(Subject) subject = {0};
    if (!subject_open(&subject, judge, attempt, error))
        return NULL;
    g_autoptr(Job) job = job_new(judge, attempt->cancellable);
    g_autoptr(Verdict) verdict = judge_subject(job, &subject);
    if (g_cancellable_set_error_if_cancelled(attempt->cancellable, error))
        return NULL;
    verdict->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return g_steal_pointer(&verdict);
}

void judge_prefetch(Judge *judge, const Exercise *exercise, GCancellable *cancellable)
{
    if (exercise->form == FORM_PROJECT)
        return;
    g_autoptr(Job) job = job_new(judge, cancellable);
    Attempt attempt = {.exercise = exercise, .seed = JUDGE_DEFAULT_SEED};
    g_auto(Subject) subject = exercise_subject(&attempt);
    program_prefetch(job, &subject, NULL);
}

#include "judge/build/driver.h"

#include "book/paths.h"
#include "judge/build/toolchain.h"

char *driver_harness_folder(void)
{
    g_autofree char *folder = g_build_filename(paths_share(), "harness", NULL);
    char *real = realpath(folder, NULL);
    return real ? real : g_steal_pointer(&folder);
}

typedef struct {
    const char *source;
    Words *flags;
    const Words *reads; // beyond the harness and the pack; or NULL
} HostSource;

// rule = TARGET ":" {PATH}, with make's escapes
static void add_dependencies(const char *rule_path, json_t *inputs)
{
    g_autofree char *rule = NULL;
    if (!g_file_get_contents(rule_path, &rule, NULL, NULL))
        return;
    g_autoptr(GString) path = g_string_new(NULL);
    for (const char *at = strchrnul(rule, ' '); *at; at++) {
        if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$')) {
            g_string_append_c(path, *++at);
        } else if (*at != ' ' && *at != '\n' && !g_str_has_prefix(at, "\\\n")) {
            g_string_append_c(path, *at);
        } else if (path->len > 0) {
            cache_add_input(inputs, path->str);
            g_string_truncate(path, 0);
        }
    }
}

static bool build_host_source(Job *job, const void *data, const char *product, json_t *inputs, GError **error)
{
    const HostSource *host = data;
    const Toolchain *toolchain = job->judge->toolchain;
    g_autofree char *folder = g_path_get_dirname(product);
    g_autofree char *harness = driver_harness_folder();
    g_autofree char *home = g_path_get_dirname(host->source);
    g_autofree char *chapters = g_canonicalize_filename("../..", home); // drivers may share headers
    g_autofree char *rule = g_strconcat(product, ".d", NULL);
    g_autoptr(Words) argv = words_new();
    words_add(argv, toolchain->compiler, "-std=c++17", "-U_FORTIFY_SOURCE", "-ffp-contract=off", "-I",
              harness, NULL);
    for (const char *const *include = words_list(toolchain->includes); *include; include++)
        words_add(argv, "-isystem", *include, NULL);
    toolchain_add_own_headers(argv);
    words_add(argv, "-MMD", "-MT", "x", "-MF", rule, "-o", product, "-x", "c++", host->source, NULL);
    words_extend(argv, words_list(host->flags));

    bool ours = g_str_equal(home, harness);
    g_autoptr(Words) reads = words_new();
    words_add(reads, harness, ours ? NULL : chapters, NULL);
    words_extend(reads, host->reads ? words_list(host->reads) : NULL);
    BuildStep step = {.argv = words_list(argv), .folder = folder, .reads = words_list(reads)};
    g_auto(Finished) finished = {0};
    if (!toolchain_run(job, &step, &finished, error))
        return false;
    if (!finished_well(&finished))
        return judge_fail(error, JUDGE_SETUP, "%s does not compile:\n%.3000s", host->source,
                          g_strchomp(finished.streams[STREAM_ERROR]->str));
    add_dependencies(rule, inputs);
    return true;
}

static char *host_product(Job *job, const HostSource *host, json_t *inputs, GError **error)
{
    g_autoptr(Words) key = job_key(job, "host");
    words_add(key, host->source, paths_share(), NULL);
    words_extend(key, words_list(host->flags));
    return job_cached_file(job, key, "product", build_host_source, host, inputs, error);
}

static const char *const OBJECT[] = {"-c", NULL};

static char *harness_product(Job *job, const char *name, const char *const *kind, json_t *inputs,
                             GError **error)
{
    g_autofree char *harness = driver_harness_folder();
    g_autofree char *source = g_build_filename(harness, name, NULL);
    g_autoptr(Words) flags = words_new();
    // The simulator learns of the harness's copies only through real calls of memcpy.
    words_add(flags, "-O1", "-fno-builtin", NULL);
    words_extend(flags, kind);
    return host_product(job, &(HostSource){source, flags, NULL}, inputs, error);
}

char *driver_harness_object(Job *job, const char *source_name, GError **error)
{
    return harness_product(job, source_name, OBJECT, NULL, error);
}

char *driver_harness_library(Job *job, const char *source_name, GError **error)
{
    return harness_product(
        job, source_name,
        (const char *[]){"-shared", "-fPIC", "-fno-exceptions", "-nodefaultlibs", "-lc", NULL}, NULL, error);
}

char *driver_tool(Job *job, const char *source_name, GError **error)
{
    return harness_product(job, source_name, (const char *[]){"-ldl", NULL}, NULL, error);
}

static char *driver_object(Job *job, const Exercise *exercise, Runtime runtime, json_t *inputs,
                           GError **error)
{
    g_auto(Flags) given = {0};
    flags_sort(&given, (const char *const *)exercise->nvcc_flags);
    g_autoptr(Words) flags = words_new();
    words_add(flags, "-c", "-g1", NULL);
    words_extend(flags, words_list(given.driver));
    if (exercise->form == FORM_PROGRAM && runtime == RUNTIME_SIMULATOR) {
        g_autoptr(Words) instrumentation = toolchain_instrumentation(job->judge->toolchain);
        words_extend(flags, words_list(instrumentation));
        words_add(flags, "-DWARPBOOK_WITHOUT_REFERENCE", NULL);
    }
    return host_product(job, &(HostSource){exercise->driver_path, flags, given.paths}, inputs, error);
}

static bool add_object(Words *objects, char *path)
{
    words_add(objects, path, NULL);
    bool made = path != NULL;
    g_free(path);
    return made;
}

bool driver_objects(Job *job, const Exercise *exercise, Runtime runtime, Words *objects, json_t *inputs,
                    GError **error)
{
    const char *backend = runtime == RUNTIME_GPU ? "on_gpu.cpp" : "on_simulator.cpp";
    return add_object(objects, driver_object(job, exercise, runtime, inputs, error)) &&
           add_object(objects, harness_product(job, "warpbook.cpp", OBJECT, inputs, error)) &&
           add_object(objects, harness_product(job, "signature.cpp", OBJECT, inputs, error)) &&
           (runtime == RUNTIME_NONE ||
            add_object(objects, harness_product(job, backend, OBJECT, inputs, error)));
}

typedef struct {
    const Exercise *exercise;
    Runtime runtime;
} DriverBuild;

static bool build_program(Job *job, const void *data, const char *program, json_t *inputs, GError **error)
{
    const DriverBuild *build = data;
    g_autoptr(Words) objects = words_new();
    g_autofree char *flags = link_flags_path();
    if (build->runtime == RUNTIME_SIMULATOR)
        cache_add_input(inputs, flags);
    return driver_objects(job, build->exercise, build->runtime, objects, inputs, error) &&
           link_program(job, &(Link){.runtime = build->runtime, .objects = words_list(objects)}, program,
                        NULL, error);
}

static Words *exercise_key(const Job *job, const char *purpose, const Exercise *exercise)
{
    Words *key = job_key(job, purpose);
    words_add(key, exercise->driver_path, paths_lib(), NULL);
    words_extend(key, (const char *const *)exercise->nvcc_flags);
    return key;
}

char *driver_program(Job *job, const Exercise *exercise, Runtime runtime, json_t *inputs, GError **error)
{
    g_autoptr(Words) key = exercise_key(job, "driver", exercise);
    words_printf(key, "%d", runtime);
    return job_cached_file(job, key, "program", build_program, &(DriverBuild){exercise, runtime}, inputs,
                           error);
}

// MODE SEED RUNS MODULE PTX {INDEX {" " NAME "=" VALUE}}
static void add_arguments(const Exercise *exercise, const RunPlan *plan, const char *mode,
                          const Unit *device_code, Words *argv)
{
    words_add(argv, mode, NULL);
    words_printf(argv, "%u", plan->seed);
    words_printf(argv, "%d", plan->runs);
    words_add(argv, device_code ? device_code->product : "", device_code ? device_code->ptx : "", NULL);
    for (size_t i = plan->first_case; i < plan->first_case + plan->case_count; i++) {
        const Case *c = &exercise->cases[i];
        g_autoptr(GString) word = g_string_new(NULL);
        g_string_printf(word, "%zu", i);
        for (size_t p = 0; p < c->parameter_count; p++)
            g_string_append_printf(word, " %s=%" G_GINT64_FORMAT, c->parameters[p].name,
                                   c->parameters[p].value);
        words_add(argv, word->str, NULL);
    }
}

void driver_arguments(const Exercise *exercise, const RunPlan *plan, const Unit *device_code, Words *argv)
{
    add_arguments(exercise, plan, plan->quiet ? "quiet" : "attempt", device_code, argv);
}

typedef struct {
    const Exercise *exercise;
    const RunPlan *plan;
} ReferenceRun;

static bool run_reference(Job *job, const void *data, const char *path, json_t *inputs, GError **error)
{
    const ReferenceRun *run = data;
    g_autofree char *program = driver_program(job, run->exercise, RUNTIME_NONE, inputs, error);
    if (!program)
        return false;
    g_autoptr(Words) argv = words_new();
    words_add(argv, program, NULL);
    add_arguments(run->exercise, run->plan, "reference", NULL, argv);
    g_autoptr(Words) reads = words_new();
    words_add(reads, program, NULL);
    words_extend(reads, words_list(job->judge->toolchain->roots));
    g_auto(GStrv) data_files = exercise_data_paths(run->exercise);
    words_extend(reads, (const char *const *)data_files);
    for (char **file = data_files; *file; file++)
        cache_add_input(inputs, *file);
    Process process = {
        .argv = words_list(argv),
        .directory = *data_files ? run->exercise->directory : "/",
        .access = {.reads = words_list(reads)},
        .cpu_seconds = 60,
        .wall_seconds = 600,
        .memory_mb = 2048,
        .output_bytes = 1 << 20,
    };
    g_auto(Finished) finished = {0};
    if (!supervisor_run(&job->supervisor, &process, &finished, error))
        return false;
    const GString *results = finished.streams[STREAM_RESULTS];
    if (finished_well(&finished))
        return g_file_set_contents_full(path, results->str, (gssize)results->len, G_FILE_SET_CONTENTS_NONE,
                                        0600, error);
    const char *said = g_strchomp(finished.streams[STREAM_ERROR]->str);
    return judge_fail(error, JUDGE_SETUP, "%s: its reference failed: %.1000s", run->exercise->driver_path,
                      *said ? said
                      : finished.ending == ENDED_SIGNAL
                          ? "it crashed. Only `attempt` may call CUDA or the learner's code"
                          : "it did not finish");
}

GBytes *driver_reference(Job *job, const Exercise *exercise, const RunPlan *plan, json_t *inputs,
                         GError **error)
{
    g_autoptr(Words) key = exercise_key(job, "reference", exercise);
    add_arguments(exercise, plan, "reference", NULL, key);
    g_autofree char *path =
        job_cached_file(job, key, "results", run_reference, &(ReferenceRun){exercise, plan}, inputs, error);
    GBytes *results = path ? file_bytes(path, error) : NULL;
    if (path)
        unlink(path); // before any learner's code runs
    return results;
}

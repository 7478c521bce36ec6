#include "judge/build/unit.h"

#include "judge/build/diagnostics.h"
#include "judge/build/dry_run.h"
#include "judge/build/evasion.h"
#include "judge/build/future.h"
#include "judge/build/toolchain.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct {
    Unit *unit;
    json_t *dry_run;
    Words *environment;
    char *copy;
} Build;

typedef struct {
    const Build *build;
    Words *argv;
    Finished finished;
} Step;

static void step_clear(Step *step)
{
    g_clear_pointer(&step->argv, g_ptr_array_unref);
    finished_clear(&step->finished);
}

static const char *extension_of(const SourceFile *file)
{
    const char *dot = file->is_answer ? NULL : strrchr(file->name, '.');
    bool host = dot && g_strv_contains((const char *[]){".c", ".cc", ".cpp", ".cxx", NULL}, dot);
    return host ? dot + 1 : "cu";
}

char *unit_compiled_path(const Unit *unit)
{
    g_autofree char *name = g_path_get_basename(unit->file->name);
    g_autofree char *suffix = g_strconcat(".", extension_of(unit->file), NULL);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
    return g_strconcat(unit->built_in, "/copy/", name, g_str_has_suffix(name, suffix) ? "" : suffix, NULL);
}

char *unit_rename(const Unit *unit, const char *text)
{
    if (!unit->built_in)
        return g_strdup(text);
    const char *name = unit->file->name;
    g_autofree char *copy = unit_compiled_path(unit);
    g_autofree char *link = g_strconcat(unit->built_in, "/home/", NULL);
    g_autofree char *home = g_strndup(name, strrchr(name, '/') ? (size_t)(strrchr(name, '/') + 1 - name) : 0);
    g_autofree char *renamed = text_replace(text, copy, name);
    return text_replace(renamed, link, home);
}

void unit_rename_json(const Unit *unit, json_t *value)
{
    if (json_is_string(value)) {
        g_autofree char *renamed = unit_rename(unit, json_string_value(value));
        g_autofree char *valid = g_utf8_make_valid(renamed, -1);
        json_string_set(value, valid);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        unit_rename_json(unit, json_array_get(value, i));
    for (void *entry = json_object_iter(value); entry; entry = json_object_iter_next(value, entry))
        unit_rename_json(unit, json_object_iter_value(entry));
}

void unit_rename_findings(const Unit *unit, FindingList *findings)
{
    json_auto_t *json = finding_list_to_json(findings);
    unit_rename_json(unit, json);
    finding_list_clear(findings);
    finding_list_read(findings, json);
}

static bool for_simulator(const Unit *unit)
{
    return !unit->architecture && !unit->as_asked;
}

static Words *nvcc_flags(const Job *job, const Unit *unit)
{
    Words *flags = words_new();
    words_extend(flags, words_list(for_simulator(unit) ? unit->flags->simulator : unit->flags->native));
    if (unit->as_asked) {
        words_extend(flags, words_list(unit->flags->target));
    } else if (unit->architecture) {
        words_printf(flags, "-gencode=arch=compute_%d,code=sm_%d", unit->architecture, unit->architecture);
        if (!g_strv_contains(words_list(flags), "-G"))
            words_add(flags, "-lineinfo", NULL);
    } else {
        words_printf(flags, "-gencode=arch=compute_%d,code=compute_%d", DEFAULT_ARCHITECTURE,
                     DEFAULT_ARCHITECTURE);
        words_add(flags, "-G", "-U__CUDACC_DEBUG__", NULL);
    }
    if (for_simulator(unit) && !unit->device_only) {
        // Optimised or fortified host code copies memory where the instrumentation does not look.
        words_add(flags, "-g", "--no-compress", "-U_FORTIFY_SOURCE", "-Xcompiler", "-O0,-fno-lto", NULL);
        g_autoptr(Words) instrumentation = toolchain_instrumentation(job->judge->toolchain);
        for (const char *const *flag = words_list(instrumentation); *flag; flag++)
            words_add(flags, "-Xcompiler", *flag, NULL);
    }
    words_add(flags, !unit->device_only ? "-c" : unit->architecture ? "-cubin" : "-ptx", NULL);
    return flags;
}

static bool write_copy(Build *build, GError **error)
{
    const Unit *unit = build->unit;
    g_autofree char *folder = g_path_get_dirname(build->copy);
    g_autofree char *link = g_build_filename(unit->folder, "home", NULL);
    if (g_mkdir(folder, 0700) != 0 || (unit->file->home && symlink(unit->file->home, link) != 0))
        return judge_fail(error, JUDGE_TROUBLE, "cannot write in %s: %s", unit->folder, g_strerror(errno));
    g_autofree char *code =
        unit->file->is_answer ? evasion_disarm(unit->file->code) : g_strdup(unit->file->code);
    return g_file_set_contents_full(build->copy, code, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static gboolean is_word(const void *word, const void *wanted)
{
    return g_strcmp0(word, wanted) == 0;
}

static Step dry_run_command(const Build *build, const json_t *dry_run_words)
{
    Step step = {.build = build, .argv = dry_run_step(dry_run_words, build->unit->folder, build->copy)};
    const char *const *words = words_list(step.argv);
    if (build->unit->file->home && (g_strv_contains(words, "-E") || g_strv_contains(words, "-c")))
        words_printf(step.argv, "-iquote%s/home", build->unit->folder);
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(step.argv, "--gen_module_id_file", is_word, &index))
        g_ptr_array_remove_index(step.argv, index); // see write_module_id
    return step;
}

static bool run_step(Job *job, void *data, GError **error)
{
    Step *step = data;
    const Unit *unit = step->build->unit;
    BuildStep run = {
        .argv = words_list(step->argv),
        .folder = unit->folder,
        .reads = words_list(unit->flags->paths),
        .environment = words_list(step->build->environment),
        .in_users_directory = !unit->file->is_answer,
    };
    return toolchain_run(job, &run, &step->finished, error);
}

static char *ptx_path(const Unit *unit)
{
    return g_build_filename(unit->folder, unit->device_only && for_simulator(unit) ? "product" : "unit.ptx",
                            NULL);
}

// Making PTX alone accepts what no GPU would, such as too much shared memory or an undefined function.
static Step assembly_check(const Job *job, const Build *build)
{
    g_autofree char *ptx = ptx_path(build->unit);
    Step step = {.build = build, .argv = words_new()};
    words_add(step.argv, job->judge->toolchain->ptxas, "-O0", ptx, NULL);
    words_printf(step.argv, "-arch=sm_%d", DEFAULT_ARCHITECTURE);
    words_add(step.argv, "-o", NULL);
    words_printf(step.argv, "%s/check.cubin", build->unit->folder);
    if (flags_are_relocatable(build->unit->flags))
        words_add(step.argv, "--compile-only", NULL);
    return step;
}

// Steps that each need the one before. It stops at the first that fails.
typedef struct {
    GArray *steps;
    const Step *failed;
} Chain;

static void chain_clear(Chain *chain)
{
    g_array_unref(chain->steps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chain, chain_clear)

static Chain chain_new(void)
{
    Chain chain = {g_array_new(FALSE, FALSE, sizeof(Step)), NULL};
    g_array_set_clear_func(chain.steps, (GDestroyNotify)step_clear);
    return chain;
}

static bool run_chain(Job *job, void *data, GError **error)
{
    Chain *chain = data;
    for (guint i = 0; i < chain->steps->len && !chain->failed; i++) {
        Step *step = &g_array_index(chain->steps, Step, i);
        if (!run_step(job, step, error))
            return false;
        chain->failed = finished_well(&step->finished) ? NULL : step;
    }
    return true;
}

// If both chains fail, the first one's error is reported.
static bool run_pair(Job *job, Unit *unit, Chain *first, Chain *second, GError **error)
{
    Future *beside = second->steps->len ? future_start(job, run_chain, second) : NULL;
    bool untroubled = run_chain(job, first, error);
    if (untroubled && !first->failed)
        untroubled = future_finish(beside, error);
    else
        future_drop(beside);
    const Step *failed = first->failed ? first->failed : second->failed;
    g_autofree char *ptx = ptx_path(unit);
    if (untroubled && failed)
        diagnose_compiler(job->judge->toolchain, unit, &failed->finished, ptx);
    return untroubled;
}

// All that the two sides' front ends share is an id for the file, which one of them would make for the other.
static bool write_module_id(const Build *build, GError **error)
{
    const SourceFile *file = build->unit->file;
    g_autofree char *path = g_build_filename(build->unit->folder, "unit.module_id", NULL);
    g_autofree char *id =
        g_strdup_printf("_%08x_7_unit_cu_%08x", g_str_hash(file->name), g_str_hash(file->code));
    return g_file_set_contents_full(path, id, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

//     host:   preprocess, cudafe++  \   /  the rest: fat binary, host compiler
//     device: preprocess, cicc      /   \  ptxas, as a check
static bool run_dry_run(Job *job, const Build *build, GError **error)
{
    g_auto(Chain) host = chain_new();
    g_auto(Chain) device = chain_new();
    g_auto(Chain) rest = chain_new();
    g_auto(Chain) check = chain_new();
    const json_t *steps = json_object_get(build->dry_run, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *words = json_array_get(steps, i);
        bool on_host = dry_run_step_has(words, ".cpp4.ii"), on_device = dry_run_step_has(words, ".cpp1.ii");
        Step step = dry_run_command(build, words);
        g_array_append_val(on_host ? host.steps : on_device ? device.steps : rest.steps, step);
    }
    if (device.steps->len > 0 && for_simulator(build->unit)) {
        Step step = assembly_check(job, build);
        g_array_append_val(check.steps, step);
    }
    Unit *unit = build->unit;
    return write_module_id(build, error) && run_pair(job, unit, &device, &host, error) &&
           (unit->findings.count > 0 || run_pair(job, unit, &rest, &check, error));
}

static char *read_intermediate(const Unit *unit, const char *name)
{
    g_autofree char *path = g_build_filename(unit->folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

// marker = "# 1 " STRING " 1", where the preprocessor entered a header
static void note_headers(const Job *job, const Build *build, const char *preprocessed)
{
    const Unit *unit = build->unit;
    g_autofree char *link = g_strconcat(unit->folder, "/home", NULL);
    for (const char *at = preprocessed; at && (at = strstr(at, "\n# 1 \""));) {
        at += strlen("\n# 1 \"");
        g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
        char *quote = strrchr(line, '"');
        if (!quote || !g_str_has_prefix(quote, "\" 1") || *line == '<')
            continue;
        *quote = '\0';
        g_autofree char *header = g_strcompress(line);
        g_autofree char *path = text_replace(header, link, unit->file->home ? unit->file->home : link);
        if (!toolchain_owns(job->judge->toolchain, header) && !g_str_equal(header, build->copy))
            cache_add_input(unit->inputs, path);
    }
}

static void inspect(const Job *job, const Build *build)
{
    Unit *unit = build->unit;
    g_autofree char *device = read_intermediate(unit, "unit.cpp1.ii");
    g_autofree char *host = read_intermediate(unit, "unit.cpp4.ii");
    note_headers(job, build, device);
    note_headers(job, build, host);
    if (!for_simulator(unit))
        return;
    g_autofree char *host_code = read_intermediate(unit, "unit.cudafe1.cpp");
    g_autofree char *ptx =
        unit->file->is_answer ? read_intermediate(unit, unit->device_only ? "product" : "unit.ptx") : NULL;
    g_autofree char *object = unit->device_only ? NULL : g_build_filename(unit->folder, "product", NULL);
    Evidence evidence = {build->copy, device, host, host_code, ptx, object};
    Finding *finding = evasion_find(job->judge->toolchain, unit->file, &evidence);
    if (finding)
        finding_list_add(&unit->findings, finding);
}

static bool build_unit(Job *job, Unit *unit, const Words *flags, GError **error)
{
    json_auto_t *dry_run = dry_run_get(job, words_list(flags), extension_of(unit->file), error);
    g_autoptr(Words) environment = words_new();
    unit->built_in = g_strdup(unit->folder);
    g_autofree char *copy = unit_compiled_path(unit);
    Build build = {unit, dry_run, environment, copy};
    if (!dry_run || !write_copy(&build, error))
        return false;
    dry_run_environment(dry_run, environment);
    if (!run_dry_run(job, &build, error))
        return false;
    if (unit->findings.count == 0)
        inspect(job, &build);
    unit_rename_findings(unit, &unit->findings);
    return true;
}

// Headers are found from the file's folder and the current one, so a product with any is good only there.
static char *place_of(const Unit *unit)
{
    g_autofree char *directory = g_get_current_dir();
    g_autoptr(Words) place = words_new();
    words_add(place, directory, unit->file->home, NULL);
    return hash_words(place);
}

static bool restore(Job *job, Unit *unit, const char *key, const char *product)
{
    g_auto(CacheEntry) entry = {0};
    g_autofree char *place = place_of(unit);
    if (!cache_get(job->judge->cache, key, &entry) ||
        (json_object_size(entry.inputs) > 0 && g_strcmp0(json_text_at(entry.notes, "place"), place) != 0) ||
        !process_write_file(product, entry.content, NULL))
        return false;
    unit->built_in = g_strcompress(json_text_at(entry.notes, "built_in"));
    json_object_update(unit->inputs, entry.inputs);
    return true;
}

static void remember(Job *job, const Unit *unit, const char *key, const char *product)
{
    g_autofree char *place = place_of(unit);
    g_autofree char *built_in = g_strescape(unit->built_in, NULL);
    g_auto(CacheEntry) entry = {file_bytes(product, NULL), json_incref(unit->inputs),
                                json_pack("{ss ss}", "place", place, "built_in", built_in)};
    if (entry.content)
        cache_put(job->judge->cache, key, &entry);
}

static bool make_product(Job *job, Unit *unit, const char *product, GError **error)
{
    g_autoptr(Words) flags = nvcc_flags(job, unit);
    g_autoptr(Words) key = job_key(job, unit->file->is_answer ? "answer" : "unit");
    words_add(key, unit->file->name, unit->file->code, NULL);
    words_extend(key, words_list(flags));
    g_autofree char *hash = hash_words(key);
    // A plain C++ file leaves no list of its headers, and a cubin is of no use without its PTX.
    bool cacheable =
        g_str_equal(extension_of(unit->file), "cu") && !(unit->device_only && unit->architecture);
    if (cacheable && restore(job, unit, hash, product))
        return true;
    if (!build_unit(job, unit, flags, error))
        return false;
    if (cacheable && unit->findings.count == 0)
        remember(job, unit, hash, product);
    return true;
}

bool unit_compile(Job *job, Unit *unit, GError **error)
{
    unit->inputs = json_object();
    Finding *refusal = source_file_refusal(unit->file);
    if (refusal)
        return finding_list_add(&unit->findings, refusal) != NULL;
    if (!(unit->folder = job_folder(job, error)))
        return false;
    g_autofree char *product = g_build_filename(unit->folder, "product", NULL);
    if (!make_product(job, unit, product, error))
        return false;
    if (unit->findings.count == 0) {
        unit->product = g_steal_pointer(&product);
        unit->ptx = unit->device_only ? ptx_path(unit) : NULL;
    }
    return true;
}

void unit_clear(Unit *unit)
{
    g_free(unit->built_in);
    g_free(unit->product);
    g_free(unit->ptx);
    finding_list_clear(&unit->findings);
    json_decref(unit->inputs);
}

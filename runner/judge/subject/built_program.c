#include "judge/subject/built_program.h"

#include "book/paths.h"
#include "judge/build/future.h"
#include "judge/build/newer_target.h"
#include "judge/build/toolchain.h"

static Runtime runtime_of(const BuiltProgram *program)
{
    return program->purpose == UNIT_FOR_GPU ? RUNTIME_GPU : RUNTIME_SIMULATOR;
}

static Fixture fixture_for(const Subject *subject, Runtime runtime)
{
    return fixture_new(subject, runtime,
                       runtime == RUNTIME_GPU ? subject->native_runs : MAX(subject->seeds, 1));
}

static bool build_fixture(Job *job, void *data, GError **error)
{
    Fixture *fixture = data;
    return fixture->subject->methods->prepare(job, fixture, error);
}

bool program_prefetch(Job *job, const Subject *subject, GError **error)
{
    g_auto(Fixture) fixture = fixture_for(subject, RUNTIME_SIMULATOR);
    return build_fixture(job, &fixture, error);
}

typedef struct {
    Job *job;
    Unit *units;
    GError **errors;
} Compilation;

static void compile_one(size_t index, void *data)
{
    Compilation *compilation = data;
    unit_compile(compilation->job, &compilation->units[index], &compilation->errors[index]);
}

bool program_compile_units(Job *job, BuiltProgram *program, GError **error)
{
    size_t count = program->subject->files->len;
    g_autofree GError **errors = g_new0(GError *, count);
    job_for_each(job, count, compile_one, &(Compilation){job, program->units, errors});
    bool untroubled = true;
    for (size_t i = 0; i < count; i++) {
        if (errors[i]) {
            g_propagate_error(untroubled ? error : NULL, errors[i]);
            untroubled = false;
            continue;
        }
        newer_target_explain(job, &program->units[i]);
        finding_list_merge(&program->findings, &program->units[i].findings);
        json_object_update(program->inputs, program->units[i].inputs);
    }
    return untroubled;
}

// NULL where libraries of the user's are linked, which we do not watch.
static char *link_key(const Job *job, const Link *link)
{
    if (words_list(link->units->flags->link)[0] || words_list(link->units->flags->toolkit_libraries)[0])
        return NULL;
    g_autofree char *simulator = link_simulator_path();
    g_autofree char *stamp = file_stamp(simulator);
    g_autofree char *flags = link_flags_path();
    g_autoptr(Words) key = job_key(job, link->runtime == RUNTIME_GPU ? "native link" : "link");
    words_add(key, simulator, stamp, NULL);
    words_add_hash(key, flags);
    for (const char *const *object = link->objects; *object; object++)
        words_add_hash(key, *object);
    for (size_t i = 0; i < link->unit_count; i++)
        words_add_hash(key, link->units[i].product);
    return hash_words(key);
}

bool program_has_symbol(const BuiltProgram *program, SymbolTest test)
{
    for (size_t i = 0; i < program->subject->files->len; i++) {
        g_autofree char *symbol = symbols_find(program->units[i].product, test);
        if (symbol)
            return true;
    }
    return false;
}

static bool reads_input(const char *symbol, bool defined)
{
    static const char readers[] =
        "^(stdin|_ZSt3cin|_ZSt4wcin|(__isoc\\d+_)?v?w?scanf|getw?char(_unlocked)?|gets|read)$";
    return !defined && g_regex_match_simple(readers, symbol, G_REGEX_RAW, 0);
}

static bool add_simulator_objects(Job *job, BuiltProgram *program, Words *objects, GError **error)
{
    g_autofree char *harness = driver_harness_folder();
    words_printf(objects, "%s/private_symbols.ld", harness);
    program->prompts = program->subject->input && program->subject->attempt->on_output &&
                       program_has_symbol(program, reads_input);
    if (!program->prompts)
        return true;
    g_autofree char *terminal = driver_harness_object(job, "terminal.cpp", error);
    words_add(objects, terminal, NULL);
    return terminal != NULL;
}

static bool link_all(Job *job, BuiltProgram *program, Words *objects, GError **error)
{
    const char *folder = job_folder(job, error);
    if (!folder ||
        (runtime_of(program) == RUNTIME_SIMULATOR && !add_simulator_objects(job, program, objects, error)))
        return false;
    g_autofree char *executable = g_build_filename(folder, "program", NULL);
    Link link = {runtime_of(program), words_list(objects), program->units, program->subject->files->len};
    g_autofree char *key = link_key(job, &link);
    g_auto(CacheEntry) entry = {0};
    bool found = key && cache_get(job->judge->cache, key, &entry);
    if (found ? !process_write_file(executable, entry.content, error)
              : !link_program(job, &link, executable, &program->findings, error))
        return false;
    if (program->findings.count > 0)
        return true;
    if (key && !found && (entry.content = file_bytes(executable, NULL)))
        cache_put(job->judge->cache, key, &entry);
    program->executable = g_steal_pointer(&executable);
    return true;
}

bool program_build(Job *job, BuiltProgram *program, GError **error)
{
    const Subject *subject = program->subject;
    program->units = g_new0(Unit, subject->files->len);
    if (!program->architecture)
        program->architecture = subject_architecture(subject);
    program->inputs = json_object();
    program->resources = resources_new();
    return subject->build(job, program, error);
}

bool program_build_files(Job *job, BuiltProgram *program, GError **error)
{
    const Subject *subject = program->subject;
    for (size_t i = 0; i < subject->files->len; i++)
        program->units[i] =
            (Unit){subject->files->pdata[i], &subject->flags, subject->device_only, program->purpose,
                   .architecture = flags_architecture(&subject->flags, program->architecture)};
    g_auto(Fixture) fixture = fixture_for(subject, runtime_of(program));
    Future *beside = future_start(job, build_fixture, &fixture);
    bool untroubled = program_compile_units(job, program, error);
    if (!untroubled || program->findings.count > 0) {
        future_drop(beside);
        return untroubled;
    }
    if (!future_finish(beside, error))
        return false;
    json_object_update(program->inputs, fixture.inputs);
    program->reference = g_steal_pointer(&fixture.reference);
    program->executable = g_steal_pointer(&fixture.executable);
    return program->executable || link_all(job, program, fixture.objects, error);
}

void program_clear(BuiltProgram *program)
{
    for (size_t i = 0; program->units && i < program->subject->files->len; i++)
        unit_clear(&program->units[i]);
    g_free(program->units);
    g_free(program->executable);
    finding_list_clear(&program->findings);
    results_free(program->reference);
    resources_free(program->resources);
    json_decref(program->inputs);
}

static bool is_under_any(const char *path, const Words *folders)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    for (const char *const *name = words_list(folders); *name; name++) {
        g_autoptr(GFile) folder = g_file_new_for_path(*name);
        if (g_file_equal(file, folder) || g_file_has_prefix(file, folder))
            return true;
    }
    return false;
}

static const char *first_outside(json_t *inputs, const Words *folders)
{
    for (void *entry = json_object_iter(inputs); entry; entry = json_object_iter_next(inputs, entry))
        if (!is_under_any(json_object_iter_key(entry), folders))
            return json_object_iter_key(entry);
    return NULL;
}

const char *program_undeclared_input(const BuiltProgram *program)
{
    g_autoptr(Words) readable = words_new();
    words_add(readable, "/usr", paths_lib(), NULL);
    words_extend(readable, words_list(program->subject->flags.paths));
    const char *header = first_outside(program->units->inputs, readable);
    // Only the driver may read the pack.
    words_extend(readable, words_list(program->subject->foreign));
    return header ? header : first_outside(program->inputs, readable);
}

void program_command(const Job *job, const BuiltProgram *program, const RunPlan *plan, Words *argv,
                     Words *reads)
{
    words_add(argv, program->executable, NULL);
    words_add(reads, program->executable, paths_lib(), NULL);
    words_extend(reads, words_list(job->judge->toolchain->roots));
    words_extend(reads, words_list(program->subject->flags.paths));
    guint first = argv->len - 1;
    program->subject->methods->add_arguments(program, plan, argv, reads);
    if (!program->copy)
        return;
    words_add(reads, program->copy->top, NULL);
    for (guint i = first; argv->pdata[i]; i++) {
        g_autofree char *given = argv->pdata[i];
        argv->pdata[i] = project_copy_argument(program->copy, given);
    }
}

Process program_process(const Job *job, const BuiltProgram *program, const char **writes)
{
    Process process = subject_limits(job, program->subject);
    writes[0] = program->copy ? program->copy->top : NULL;
    writes[1] = NULL;
    process.access.writes = writes;
    if (program->copy)
        process.directory = program->copy->root;
    return process;
}

// An answer's line information must not make us read a file that its sandbox hides.
SourceFile *program_read_cited(const BuiltProgram *program, const char *name)
{
    if (!program->copy)
        return source_file_read(name, name, false, NULL);
    g_autofree char *path = g_canonicalize_filename(name, program->copy->root);
    g_autofree char *real = realpath(path, NULL);
    bool allowed = real && (g_str_has_prefix(real, program->copy->top) || program->subject->may_be_large);
    return allowed ? source_file_read(real, name, false, NULL) : NULL;
}

static char *rename_text(const BuiltProgram *program, const char *given)
{
    g_autofree char *text = program->copy ? project_copy_rename(program->copy, given) : g_strdup(given);
    for (size_t i = 0; i < program->subject->files->len; i++) {
        g_autofree char *before = text;
        text = unit_rename(&program->units[i], before);
    }
    return g_utf8_make_valid(text, -1);
}

char *program_rename(const BuiltProgram *program, const GString *output)
{
    g_autofree char *text = text_of_bytes(output);
    return rename_text(program, text);
}

static void rename_string(json_t *value, const void *program)
{
    g_autofree char *renamed = json_is_string(value) ? rename_text(program, json_string_value(value)) : NULL;
    if (renamed)
        json_string_set(value, renamed);
}

void program_rename_json(const BuiltProgram *program, json_t *value)
{
    json_visit(value, rename_string, program);
}

void program_rename_findings(const BuiltProgram *program, FindingList *findings)
{
    findings_visit(findings, rename_string, program);
}

#include "judge/project/records.h"

#include "judge/build/newer_target.h"
#include "judge/build/symbols.h"
#include "judge/build/toolchain.h"
#include "judge/project/audit.h"
#include "judge/project/stand_in.h"

enum { MAX_LOG_BYTES = 4000, COMMAND_NOT_FOUND = 127 };

#define FOR_EACH_RECORD(record, records)                                                                     \
    for (size_t index_ = 0; ((record) = json_array_get(records, index_)); index_++)

json_t *records_read(const char *path)
{
    json_t *records = json_array();
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return records;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        json_array_append_new(records, json_loads(*line, 0, NULL));
    return records;
}

static bool flag_at(const json_t *record, const char *key)
{
    return json_is_true(json_object_get(record, key));
}

// An answer's build must not make us read a file that its sandbox hides.
static bool may_read(const ProjectSpec *spec, const ProjectBuild *build, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real && (!spec->is_answer || g_str_has_prefix(real, build->copy->top));
}

static void add_source(const ProjectSpec *spec, const json_t *record, ProjectBuild *build)
{
    const char *path = json_text_at(record, "source");
    g_autofree char *name = project_copy_rename(build->copy, path);
    for (guint i = 0; i < build->sources->len; i++)
        if (g_str_equal(g_array_index(build->sources, ProjectSource, i).file->name, name))
            return;
    ProjectSource source = {.file = may_read(spec, build, path) ? source_file_read(path, name, false, NULL)
                                                                : NULL};
    if (!source.file)
        return;
    g_autoptr(Words) flags = json_words_at(record, "flags");
    guint last = 0;
    source.file->is_cuda |= g_ptr_array_find_with_equal_func(flags, STAND_IN_ALL_CUDA, words_equal, &last);
    if (g_strv_contains(words_list(flags), STAND_IN_ALL_CUDA))
        g_ptr_array_remove_index(flags, last);
    source.file->is_graded = spec->is_answer;
    source.file->directory = g_strdup(json_text_at(record, "directory"));
    flags_sort(&source.flags, words_list(flags));
    words_add(source.flags.paths, build->copy->top, NULL);
    g_array_append_val(build->sources, source);
}

// Our own compile of a file gives the same findings as `check` gives for it alone.
static bool diagnose_sources(Job *job, ProjectBuild *build, GError **error)
{
    for (guint i = 0; i < build->sources->len && build->findings.count == 0; i++) {
        const ProjectSource *source = &g_array_index(build->sources, ProjectSource, i);
        int simulated = architecture_simulated(source->flags.newest_architecture);
        g_auto(Unit) unit = {source->file, &source->flags,
                             .architecture = flags_architecture(&source->flags, simulated)};
        g_autoptr(GError) failure = NULL;
        // A flag that nvcc rejects is for the build's own log to show.
        if (!unit_compile(job, &unit, &failure) && !g_error_matches(failure, JUDGE_ERROR, JUDGE_SETUP)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        newer_target_explain(job, &unit);
        finding_list_merge(&build->findings, &unit.findings);
    }
    return true;
}

static bool explain_failure(Job *job, const ProjectSpec *spec, UnitPurpose purpose, const json_t *records,
                            const Finished *finished, ProjectBuild *build, GError **error)
{
    bool tool_failed = false;
    const json_t *record;
    FOR_EACH_RECORD(record, records)
    {
        tool_failed |= flag_at(record, "failed");
        if (flag_at(record, "failed") && json_text_at(record, "source"))
            add_source(spec, record, build);
    }
    if (purpose == UNIT_FOR_SIMULATOR && !diagnose_sources(job, build, error))
        return false;
    if (build->findings.count > 0)
        return true;
    const GString *said = finished->streams[finished->streams[STREAM_ERROR]->len ? STREAM_ERROR : STREAM_OUT];
    g_autofree char *valid = text_of_bytes(said);
    g_autofree char *log = g_strchomp(project_copy_rename(build->copy, valid));
    const char *end = log + strlen(log) - MIN(strlen(log), MAX_LOG_BYTES);
    if (!tool_failed && (!spec->is_answer || finished->code == COMMAND_NOT_FOUND))
        return judge_fail(
            error, JUDGE_SETUP,
            "the build command failed, and not in a compiler. It ran in a copy of this folder, and said:\n%s",
            end);
    g_autofree char *reason = toolchain_first_error(log);
    Finding *finding = finding_list_add(
        &build->findings, finding_error(KIND_COMPILE_ERROR, "The build failed: %.600s", reason));
    finding->log = finding_text(finding, "%s", end);
    return true;
}

static bool complain_of_program(const ProjectSpec *spec, const json_t *records, const ProjectBuild *build,
                                const char *path, GError **error)
{
    g_autoptr(GString) made = g_string_new(NULL);
    const json_t *record;
    FOR_EACH_RECORD(record, records)
    if (json_text_at(record, "linked") && !flag_at(record, "shared")) {
        g_autofree char *name = project_copy_rename(build->copy, json_text_at(record, "linked"));
        g_string_append_printf(made, "%s%s", made->len ? ", " : "", name);
    }
    const char *what = !g_file_test(path, G_FILE_TEST_EXISTS) ? "did not make"
                       : project_copy_is_stale(path)          ? "did not rebuild"
                                                              : "did not link, with nvcc, gcc or clang,";
    return judge_fail(error, JUDGE_SETUP, "the build %s %s. It linked %s.", what, spec->program,
                      made->len ? made->str : "no program");
}

static void add_unchecked(ProjectBuild *build, const char *path)
{
    g_autofree char *name = project_copy_rename(build->copy, path);
    Finding *finding = finding_error(KIND_UNSUPPORTED, "The code in %s cannot be checked.", name);
    finding_set_cause(finding, (Cause){.id = CAUSE_NOT_INSTRUMENTED});
    if (finding_list_twin(&build->findings, finding))
        finding_free(finding);
    else
        finding_list_add(&build->findings, finding);
}

static bool is_dlopen(const char *symbol, bool defined)
{
    return !defined && g_str_has_prefix(symbol, "dlopen");
}

static void audit(const json_t *records, const json_t *program, ProjectBuild *build)
{
    const json_t *record;
    FOR_EACH_RECORD(record, records)
    {
        g_autoptr(Words) unchecked = json_words_at(record, "unchecked");
        for (const char *const *path = words_list(unchecked);
             *path && (record == program || flag_at(record, "shared")); path++)
            add_unchecked(build, *path);
    }
    g_autofree char *loads = symbols_find(build->executable, is_dlopen);
    for (const char *const *path = words_list(build->copy->prebuilt_libraries); loads && *path; path++)
        if (!audit_is_checkable(*path))
            add_unchecked(build, *path);
    if (build->findings.count == 0 && !audit_is_checkable(build->executable))
        add_unchecked(build, build->executable);
}

static bool file_mentions(const char *path, const char *word)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file && g_mapped_file_get_length(file) > 0 &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), word, strlen(word));
}

// A build may make several programs. The line information names the files that are in this one.
static bool is_in_program(const json_t *records, const char *source, const char *executable)
{
    g_autofree char *name = g_path_get_basename(source);
    bool found = file_mentions(executable, name);
    const json_t *record;
    FOR_EACH_RECORD(record, records)
    found = found || (flag_at(record, "shared") && json_text_at(record, "linked") &&
                      file_mentions(json_text_at(record, "linked"), name));
    return found;
}

bool records_interpret(Job *job, const ProjectSpec *spec, UnitPurpose purpose, const json_t *records,
                       const Finished *finished, ProjectBuild *build, GError **error)
{
    if (!finished_well(finished))
        return explain_failure(job, spec, purpose, records, finished, build, error);
    g_autofree char *named = project_copy_redirect(build->copy, spec->program);
    g_autofree char *path = g_canonicalize_filename(named, build->copy->root);
    g_autofree char *hash =
        may_read(spec, build, path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? hash_file(path) : NULL;
    const json_t *record, *program = NULL;
    FOR_EACH_RECORD(record, records)
    if (hash && g_strcmp0(json_text_at(record, "hash"), hash) == 0)
        program = record;
    if (!program)
        return complain_of_program(spec, records, build, path, error);
    build->executable = g_steal_pointer(&path);
    FOR_EACH_RECORD(record, records)
    {
        const char *source = json_text_at(record, "source");
        if (source && !flag_at(record, "failed") &&
            (spec->is_answer || purpose == UNIT_FOR_GPU || is_in_program(records, source, build->executable)))
            add_source(spec, record, build);
    }
    if (purpose != UNIT_FOR_GPU)
        audit(records, program, build);
    return true;
}
